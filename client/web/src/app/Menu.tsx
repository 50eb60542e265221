// The menu: who I am, what belongs to this room, and the places to go.

import { useState } from "preact/hooks";
import { EndLesson } from "../features/classes/Lesson";
import { PupilSelf } from "../features/classes/PupilSelf";
import { PLAYERS } from "../features/devices/switching";
import { People } from "../features/room/lobby/People";
import { Settings } from "../features/room/lobby/Settings";
import { useEndRace } from "../features/room/useEndRace";
import { isPupil, isTeacher, tappedIn } from "../net/classes";
import { useClient, useRoomStore, useSession } from "../net/context";
import { currentRoom } from "../net/currentRoom";
import { returnToRoom } from "../net/navigation";
import { liveSeat } from "../net/profile";
import { useRoomMoves } from "../net/roomMoves";
import { t } from "../platform/i18n/i18n";
import { navigate, route } from "../platform/routing/router";
import { matchRoute, pathTo, type RouteName } from "../platform/routing/routes";
import { openView } from "../platform/routing/views";
import { AvatarButton } from "../ui/AvatarPicker";
import { Dialog } from "../ui/Dialog";
import { OwnName } from "../ui/OwnName";
import { opens } from "../ui/Screen";
import "./Menu.css";

const close = opens(null);

const destinations = (): [label: string, icon: string, go: () => void][] => [
  [t("Daily"), "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5", page("today")],
  [
    t("Groups"),
    "M9 5a3 3 0 1 0 .01 0M3 20c0-7 12-7 12 0M16 5a3 3 0 0 1 0 6M18 15c2 1 3 3 3 5",
    page("groups"),
  ],
  [t("Learn"), "M12 7C9 5 6 5 3 5v13c3 0 6 0 9 2 3-2 6-2 9-2V5c-3 0-6 0-9 2v13", page("learn")],
  [t("Two at one screen"), "M5 3h14v18H5zM10 7h4M10 17h4M5 12h14", page("oneScreen")],
  [t("Host a class"), "M3 4h18v12H3zM8 21l2-5M16 21l-2-5M7 12l3-3 3 2 4-3", page("host")],
  [t("My stats"), "M5 20v-7M12 20V4M19 20V9", page("stats")],
  [t("Settings"), "M4 7h16M4 17h16M9 4v6M15 14v6", opens("settings")],
];

const page = (name: RouteName) => () => {
  close();
  // The lessons would forget where they lead back to.
  if (name !== "learn" || matchRoute(route.value.path).name !== name) navigate(pathTo(name));
};

const Icon = ({ path }: { path: string }) => (
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);

function isAwayFromRoom() {
  const room = currentRoom.value;
  return room && matchRoute(route.value.path).name !== (room.seated ? "room" : "watch");
}

const Item = ({ children, onPress }: { children: string; onPress(): void }) => (
  <button
    type="button"
    onClick={() => {
      close();
      onPress();
    }}
  >
    {children}
  </button>
);

export function Menu() {
  const { joined } = useSession();
  const home = (
    <button type="button" class="quiet to-home" onClick={page("home")}>
      <Icon path="M3 11l9-8 9 8M6 9v11h12V9" />
      {t("Home")}
    </button>
  );
  return (
    <Dialog title={t("Menu")} kind="drawer" corner={home} onClose={close}>
      <Me />
      <Item onPress={() => openView(PLAYERS)}>{t("Switch player")}</Item>
      {isAwayFromRoom() && <Item onPress={returnToRoom}>{t("Back to room")}</Item>}
      {joined.value && <ThisGame />}
      <nav class="destinations" aria-label={t("Menu")}>
        {destinations().map(([label, icon, go]) => (
          <button key={label} type="button" onClick={go}>
            <Icon path={icon} />
            {label}
          </button>
        ))}
      </nav>
    </Dialog>
  );
}

/** In a room the name is the seat's, and is changed in the lobby under the host's rules. */
function Me() {
  const client = useClient();
  const room = client.store.room.value;
  const seat = room?.kind === "hosted" ? liveSeat(client) : undefined;
  const pupilOf = tappedIn.value || (isPupil(seat, room) && room?.code);
  if (pupilOf) return <PupilSelf code={pupilOf} />;
  return (
    <div class="whoami inline">
      <AvatarButton />
      {seat ? (
        <p class="who hstack">
          <bdi>{seat.name}</bdi>
        </p>
      ) : (
        <OwnName />
      )}
    </div>
  );
}

function ThisGame() {
  const { amHost, me, race, room } = useRoomStore();
  const { leaveRoom } = useRoomMoves();
  const endRace = useEndRace();
  const [managing, setManaging] = useState(false);
  const [here, current] = [room.value, race.value];
  if (!here || here.kind === "solo") return null;
  const hostsARace = amHost.value && current !== null && current.phase !== "over";
  return (
    <>
      <div class="items">
        {hostsARace && <Item onPress={endRace}>{t("End race")}</Item>}
        {hostsARace && (
          <button type="button" aria-expanded={managing} onClick={() => setManaging(!managing)}>
            {t("Manage room")}
          </button>
        )}
        {here.lesson && isTeacher(me.value, here) && <EndLesson code={here.code} />}
        <Item onPress={leaveRoom}>{t("Leave room")}</Item>
      </div>
      {hostsARace && managing && (
        <>
          <People room={here} />
          <Settings room={here} />
        </>
      )}
    </>
  );
}
