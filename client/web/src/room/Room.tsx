// A room, as a racer or a spectator: getting in, and choosing the screen for the moment.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { goToRoom, roomPath } from "../app/going";
import { navigate, route } from "../app/router";
import { useLingering, useVisit } from "../net/hooks";
import { savedName } from "../net/identity";
import { amHost, amRacing, me, myRun, race, room } from "../net/mirror";
import { type Entry, trouble } from "../net/session";
import type { RoomView } from "../protocol.gen";
import { Loading, Problem } from "../ui/Problem";
import { Live } from "../watch/Live";
import { useScreenAwake } from "./awake";
import { Lobby } from "./Lobby";
import { Racing } from "./Racing";
import { ReactionFeed } from "./Reactions";
import { Results } from "./Results";
import { RoomProblem } from "./RoomProblem";

// Stands in the address bar for a code that the host has hidden.
const HIDDEN = "-";

export function Room({ typed, seated }: { typed: string; seated: boolean }) {
  const code = (typed === HIDDEN && route.value.hidden.code) || typed;
  const entry: Entry = seated ? { type: "join", code, name: savedName() } : { type: "watch", code };
  const show = (actual: string, hide: boolean) =>
    navigate(roomPath(hide ? HIDDEN : actual, seated), { replace: true, hidden: { code: actual } });
  const ready = useVisit(entry, (actual) => show(actual, !!room.value?.hide_code));
  const hide = ready ? room.value?.hide_code : undefined;
  useEffect(() => {
    if (hide !== undefined && hide !== (typed === HIDDEN)) show(code, hide);
  }, [hide, typed]);

  if (trouble.value) return <RoomProblem trouble={trouble.value} code={code} />;
  return ready && room.value ? <Inside room={room.value} /> : <Loading title="Room" />;
}

export function Inside({ room }: { room: RoomView }) {
  const current = race.value;
  const number = current?.number;
  const [chosen, choose] = useState<{ number?: number; lobby: boolean } | null>(null);
  const racing = useLingering(amRacing.value);
  useScreenAwake();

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
  const find = () => goToRoom({ type: "quick" }, { replace: true });
  useLayoutEffect(find, []);
  if (!trouble.value) return <Loading title="Quick race" />;
  return (
    <Problem trouble={trouble.value}>
      <button type="button" class="primary" onClick={find}>
        Try again
      </button>
    </Problem>
  );
}
