// A room, as a racer or a spectator: getting in, and choosing the screen for the moment.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { navigate, route } from "../../lib/router";
import type { JoinRequest } from "../../net/session";
import type { RoomView } from "../../protocol.gen";
import { ReactionFeed } from "../../room/Reactions";
import { RoomError } from "../../room/RoomError";
import { useClient, useRoomStore, useSession } from "../../state/context";
import { useDelayedOff, useMembership } from "../../state/hooks";
import { roomPath, useNavigation } from "../../state/navigation";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Live } from "./Live";
import { Lobby } from "./Lobby";
import { Racing } from "./Racing";
import { Results } from "./Results";
import { useWakeLock } from "./wakeLock";

// Stands in the address bar for a code that the host has hidden.
const HIDDEN = "-";

export function Room({ typed, seated }: { typed: string; seated: boolean }) {
  const { room } = useRoomStore();
  const { error } = useSession();
  const { savedName } = useClient().identity;
  const code = (typed === HIDDEN && route.value.state.code) || typed;
  const request: JoinRequest = seated
    ? { type: "join", code, name: savedName() }
    : { type: "watch", code };
  const show = (actual: string, hide: boolean) =>
    navigate(roomPath(hide ? HIDDEN : actual, seated), { replace: true, state: { code: actual } });
  const ready = useMembership(request, (actual) => show(actual, !!room.value?.hide_code));
  const hide = ready ? room.value?.hide_code : undefined;
  useEffect(() => {
    if (hide !== undefined && hide !== (typed === HIDDEN)) show(code, hide);
  }, [hide, typed]);

  if (error.value) return <RoomError error={error.value} code={code} />;
  return ready && room.value ? <RoomScreen room={room.value} /> : <Loading title="Room" />;
}

export function RoomScreen({ room }: { room: RoomView }) {
  const { amHost, amRacing, me, myRun, race } = useRoomStore();
  const current = race.value;
  const number = current?.number;
  const [chosen, choose] = useState<{ number?: number; lobby: boolean } | null>(null);
  const racing = useDelayedOff(amRacing.value);
  useWakeLock();

  function screen() {
    if (!current) return <Lobby room={room} />;
    if (racing && myRun.value) return <Racing key={number} race={current} />;
    if (current.phase !== "over") return <Live key={number} room={room} race={current} />;
    // Someone who has just sat down cares for the next race, not the last.
    const isNew = !!me.value?.racing && !myRun.value && !amHost.value;
    const lobby = chosen && chosen.number === number ? chosen.lobby : isNew;
    const flip = () => choose({ number, lobby: !lobby });
    if (lobby) return <Lobby room={room} onResults={flip} />;
    return <Results key={number} room={room} race={current} onLobby={flip} />;
  }
  return (
    <>
      {screen()}
      <ReactionFeed />
    </>
  );
}

export function QuickRace() {
  const { error } = useSession();
  const { goToRoom } = useNavigation();
  const find = () => goToRoom({ type: "quick" }, { replace: true });
  useLayoutEffect(find, []);
  if (!error.value) return <Loading title="Quick race" />;
  return <ErrorScreen error={error.value} onRetry={find} />;
}
