// Why someone is watching instead of playing, and what comes next for them.

import { clockTime, ordinal } from "../lib/format";
import type { MatchView, RaceView, RoomView, RunView, SeatView } from "../protocol.gen";
import { mayShowPlace } from "../track/field";

interface Situation {
  room: RoomView;
  race: RaceView | null;
  match: MatchView | null;
  me?: SeatView;
  run?: RunView;
  racers: number;
  /** This tab's player is racing in another tab. */
  withheld: boolean;
}

type Why = [reason: string, next: string];

const NEXT_MATCH = "You can race in the next match.";

/** Null for someone who is about to play, and for a spectator or a host who came to watch. */
export function whyWatching(situation: Situation): Why | null {
  const { room, race, match, me, run, racers, withheld } = situation;
  if (withheld)
    return [
      "You are racing in another tab, so this one shows progress only.",
      "The tables appear when you finish.",
    ];
  if (!me) return null;
  const isOn = race !== null && race.phase !== "over";
  if (isOn && run) return [howItEnded(run, racers), "The results come when the race is over."];
  if (me.sits_out === "benched")
    return ["You are on the bench.", "The host can bring you in for any round."];
  if (me.sits_out && match?.over) return null;
  if (me.sits_out === "late") return ["This knockout began without you.", NEXT_MATCH];
  if (me.sits_out === "knocked_out") {
    const round = match?.standings.find(({ seat }) => seat === me.seat)?.out_in;
    return [round ? `You went out in round ${round}.` : "You are out of this match.", NEXT_MATCH];
  }
  if (!isOn) return null;
  if (me.racing) return ["This race began without you.", "You have a seat in the next one."];
  if (me.seat === room.host) return null;
  return ["You chose to watch.", "You can change that in the lobby, after this race."];
}

function howItEnded({ place, time }: RunView, racers: number): string {
  if (time === null) return "You gave up.";
  if (place && mayShowPlace(place, racers))
    return `You finished ${ordinal(place)} in ${clockTime(time)}.`;
  return `You finished in ${clockTime(time)}.`;
}
