// A room, as a racer or a spectator: getting in, and choosing the screen for the moment.

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isTeacher } from "../../net/classes";
import { useClient, useRoomStore, useSession } from "../../net/context";
import { useDelayedOff, useMembership } from "../../net/hooks";
import { roomPath } from "../../net/navigation";
import { useRoomMoves } from "../../net/roomMoves";
import type { JoinRequest } from "../../net/session";
import { t } from "../../platform/i18n/i18n";
import { invitationIn } from "../../platform/routing/pasted";
import { navigate, remembered, route } from "../../platform/routing/router";
import { HIDDEN_CODE } from "../../platform/routing/routes";
import { useView } from "../../platform/routing/views";
import type { RoomView } from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { Door, leadsToDoor } from "../classes/Door";
import { NoLesson } from "../classes/Lesson";
import { AskToJoin } from "../group/AskToJoin";
import { KeptNotice } from "../group/Keep";
import { HostNotice } from "./HostNotice";
import { Live } from "./Live";
import { Lobby } from "./lobby/Lobby";
import { TakeSeat } from "./NextRace";
import { clean, wide } from "./projector/displayPrefs";
import { useProjects } from "./projector/Projector";
import { ProjectorLobby } from "./projector/ProjectorLobby";
import { ProjectorResults } from "./projector/ProjectorResults";
import { Racing } from "./Racing";
import { ReactionFeed } from "./Reactions";
import { Results } from "./Results";
import { RoomError } from "./RoomError";
import { useWakeLock } from "./wakeLock";

export function Room({ typed, seated }: { typed: string; seated: boolean }) {
  const code = typed === HIDDEN_CODE ? route.value.state.code : typed;
  if (code) return <KnownRoom code={code} typed={typed} seated={seated} />;
  const reason = t(
    "This address leaves out the room's code, which the host has hidden. Ask them for it.",
  );
  return <RoomError error={{ code: "not_found", reason }} code="" />;
}

function KnownRoom({ code, typed, seated }: { code: string; typed: string; seated: boolean }) {
  const { room } = useRoomStore();
  const { error, join } = useSession();
  const { savedName } = useClient().identity;
  // `show` takes an invitation out of the address once it has been used.
  const key = code + invitationIn(location.hash);
  const request = (): JoinRequest =>
    seated ? { type: "join", code: key, name: savedName() } : { type: "watch", code: key };
  const show = (actual: string, hide: boolean) =>
    navigate(roomPath(hide ? HIDDEN_CODE : actual, seated), {
      replace: true,
      state: { ...remembered(), code: actual },
    });
  const onJoined = (actual: string) => show(actual, !!room.value?.hide_code);
  const ready = useMembership(request(), onJoined);
  const hide = ready ? room.value?.hide_code : undefined;
  useEffect(() => {
    if (hide !== undefined && hide !== (typed === HIDDEN_CODE)) show(code, hide);
  }, [hide, typed]);

  // Each new try clears the error, and must not clear the screen.
  const refusal = useRef(error.value);
  if (error.value || ready) refusal.current = error.value;
  const knock = () => join(request(), { onJoined });
  if (refusal.current?.code === "members_only") return <AskToJoin code={code} knock={knock} />;
  if (leadsToDoor(refusal.current)) return <Door code={code} seated={seated} knock={knock} />;
  if (error.value) return <RoomError error={error.value} code={key} />;
  return ready && room.value ? <RoomScreen room={room.value} /> : <Loading title={t("Room")} />;
}

export function RoomScreen({ room }: { room: RoomView }) {
  const { amHost, amRacing, match, me, myRun, race, seats } = useRoomStore();
  const current = race.value;
  const number = current?.number;
  const [inLobby, showLobby] = useView(`lobby ${number}`);
  const [inResults, showResults] = useView(`results ${number}`);
  const racing = useDelayedOff(amRacing.value);
  const projected = useProjects() && (wide.value || clean.value);
  const Before = projected && room.kind === "hosted" ? ProjectorLobby : Lobby;
  const After = projected ? ProjectorResults : Results;
  useWakeLock();

  function screen() {
    if (room.spectators === "nothing" && !seats.value.size) return <Hidden />;
    if (!room.lesson && isTeacher(me.value, room)) return <NoLesson room={room} />;
    if (!current) return <Before room={room} />;
    if (racing && myRun.value) return <Racing key={number} race={current} />;
    if (current.phase !== "over") return <Live key={number} room={room} race={current} />;
    if (match.value?.fresh) return <Before room={room} />;
    // Someone who has just sat down cares for the next race, not the last.
    const isInMatch = match.value?.standings.some(({ seat }) => seat === me.value?.seat);
    const isNew = !!me.value?.racing && !isInMatch && !myRun.value && !amHost.value;
    const lobby = inLobby || (isNew && !inResults);
    const flip = () => {
      showLobby(!lobby && !isNew);
      showResults(lobby && isNew);
    };
    if (lobby) return <Before room={room} onResults={flip} />;
    return <After key={number} room={room} race={current} onLobby={flip} />;
  }
  return (
    <>
      {screen()}
      <ReactionFeed />
      <HostNotice />
      <KeptNotice room={room} />
    </>
  );
}

const Hidden = () => (
  <Screen kind="page" title={t("Watching a room")}>
    <section class="panel problem stack">
      <h2>{t("Nothing to watch")}</h2>
      <p>{t("The host keeps this room hidden from spectators.")}</p>
      <TakeSeat />
    </section>
  </Screen>
);

export function QuickRace() {
  const { error } = useSession();
  const { goToRoom } = useRoomMoves();
  const find = () => goToRoom({ type: "quick" });
  useLayoutEffect(find, []);
  if (!error.value) return <Loading title={t("Quick race")} />;
  return <ErrorScreen error={error.value} onRetry={find} />;
}
