// Join or watch: by a code, by a quick race, or from the public rooms.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useClient, useSession } from "../../../net/context";
import { currentRoom, raceWaits } from "../../../net/currentRoom";
import { useNow, useQuery } from "../../../net/hooks";
import { openRoom, roomPath, useNavigation } from "../../../net/navigation";
import { useRoomMoves } from "../../../net/roomMoves";
import { reasonOf } from "../../../platform/i18n/errors";
import { dotted } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { shownName } from "../../../platform/i18n/names";
import { racersOf } from "../../../platform/i18n/words";
import { invitationIn } from "../../../platform/routing/pasted";
import { navigate, remember, route } from "../../../platform/routing/router";
import { HIDDEN_CODE, pathTo } from "../../../platform/routing/routes";
import type { Listing } from "../../../protocol.gen";
import { CODE_INPUT } from "../../../ui/fields";
import { useOpenPasted } from "../../../ui/openPasted";
import { Screen } from "../../../ui/Screen";
import { leadsToDoor } from "../../classes/Door";
import { MyRooms } from "../../group/MyRooms";
import { matchFormatOf } from "../../match/round";
import { summaryOf } from "../lobby/configure";
import { RoomError } from "../RoomError";
import { BackToRoom } from "../WayBack";

const REFRESH_EVERY = 4000;
const INLINE_ERRORS = ["bad_code", "unknown_room", "room_expired", "rate_limited"];

export function Join() {
  const { error } = useSession();
  const { raceAFriend } = useNavigation();
  const { goToRoom } = useRoomMoves();
  const { savedName } = useClient().identity;
  const [typed, setTyped] = useState(route.value.state.code ?? "");
  // A refusal belongs to the visit on which it came, so "Enter a code" leads back to the field.
  const [triedOn, setTriedOn] = useState<unknown>(null);
  const [code, setCode] = useState("");
  const openPasted = useOpenPasted();
  const watches = useRef(false);
  const refresh = Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY);
  const listed = useQuery({ type: "list_rooms" }, { refresh }).answer?.rooms;
  // `Go to the race` leads to one's own.
  const rooms = listed?.filter(({ code }) => !raceWaits.value || code !== currentRoom.value?.code);
  const refusal = triedOn === route.value ? error.value : null;
  useLayoutEffect(() => document.querySelector<HTMLElement>(".code-field")?.focus(), []);

  // The room's own address is where one asks to join or taps a name, and waits.
  const isForMembers = refusal?.code === "members_only" || leadsToDoor(refusal);
  useLayoutEffect(() => {
    if (isForMembers) openRoom(code.replace(invitationIn(code), ""), !watches.current);
  }, [isForMembers]);

  const go = (type: "join" | "watch") => {
    remember({ code: typed.replace(invitationIn(typed), "") });
    watches.current = type === "watch";
    openPasted(typed, (code) => {
      setCode(code);
      setTriedOn(route.value);
      goToRoom(type === "join" ? { type, code, name: savedName() } : { type, code });
    });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    go("join");
  };

  if (refusal && !isForMembers && !INLINE_ERRORS.includes(refusal.code)) {
    return <RoomError error={refusal} code={code} />;
  }
  return (
    <Screen kind="page" title={t("Join or watch")}>
      <BackToRoom kind={typed || raceWaits.value ? undefined : "primary"} />
      <form class="panel stack" onSubmit={submit}>
        <label class="stack">
          <span class="muted">{t("Room code")}</span>
          <input
            {...CODE_INPUT}
            class="code-field"
            aria-invalid={!!refusal}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        {refusal && (
          <p class="bad" role="alert">
            {reasonOf(refusal)} {t("Check it with the host, or start a race of your own.")}
          </p>
        )}
        <div class="row">
          <button type="submit" class={currentRoom.value && !typed ? undefined : "primary"}>
            {t("Join")}
          </button>
          <button type="button" onClick={() => go("watch")}>
            {t("Watch")}
          </button>
        </div>
      </form>
      <MyRooms refresh={refresh} />
      <section class="panel stack">
        <h2 class="muted">{t("No code?")}</h2>
        <div class="row">
          <button type="button" onClick={() => navigate(pathTo("quick"))}>
            {t("Quick race")}
          </button>
          <button type="button" onClick={raceAFriend}>
            {t("Race a friend")}
          </button>
        </div>
      </section>
      <section class="panel people" aria-label={t("Public rooms")}>
        <h2 class="muted">{t("Public rooms")}</h2>
        {rooms?.length === 0 && (
          <p>{t("None is open right now. A quick race always finds you rivals.")}</p>
        )}
        <ul>
          {rooms?.map((room) => (
            <PublicRoom key={room.code} room={room} />
          ))}
        </ul>
      </section>
    </Screen>
  );
}

function PublicRoom({ room }: { room: Listing }) {
  const name = room.host
    ? t("{name}'s room", { name: shownName(room.host, room.host_key) })
    : t("Quick race");
  const isMine = currentRoom.value?.seated && currentRoom.value.code === room.code;
  const letsIn = room.open && room.rules.seconds && !matchFormatOf(room).eliminates;
  const state = room.running
    ? letsIn
      ? t("racing now, and you can jump in")
      : t("racing now")
    : t("waiting");
  const link = (label: string, seated: boolean) => {
    const open = (click: Event) => {
      click.preventDefault();
      openRoom(room.code, seated);
    };
    return (
      <a
        class="button"
        href={roomPath(room.hide_code ? HIDDEN_CODE : room.code, seated)}
        aria-label={seated ? t("Join {room}", { room: name }) : t("Watch {room}", { room: name })}
        onClick={room.hide_code ? open : undefined}
      >
        {label}
      </a>
    );
  };
  return (
    <li>
      <span class="grows">
        <b translate={false}>{name}</b>
        <small class="muted">{dotted(summaryOf(room), racersOf(room.racers), state)}</small>
      </span>
      {(room.open || isMine) && link(t("Join"), true)}
      {link(t("Watch"), false)}
    </li>
  );
}
