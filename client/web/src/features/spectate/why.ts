// Why someone is watching instead of playing, and what comes next for them.

import { mayShowPlace } from "../../game/track/lanes";
import { clockTime } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { ordinal } from "../../platform/i18n/words";
import type { MatchView, RaceView, RoomView, RunView, SeatView } from "../../protocol.gen";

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

/** Null for someone who is about to play, and for a spectator or a host who came to watch. */
export function whyWatching(situation: Situation): Why | null {
  const { room, race, match, me, run, racers, withheld } = situation;
  if (withheld)
    return [
      t("You are racing in another tab, so this one shows progress only."),
      t("The tables appear when you finish."),
    ];
  if (!me) return null;
  const isOn = race !== null && race.phase !== "over";
  if (isOn && run) return [howItEnded(run, racers), t("The results come when the race is over.")];
  if (me.sits_out === "benched")
    return [t("You are on the bench."), t("The host can bring you in for any round.")];
  if (me.sits_out && match?.over) return null;
  const nextMatch = t("You can race in the next match.");
  const isShutOut = isOn && me.racing && !!match && !match.takes_newcomers;
  if (me.sits_out === "late" || isShutOut)
    return [t("This knockout began without you."), nextMatch];
  if (me.sits_out === "knocked_out") {
    const round = match?.standings.find(({ seat }) => seat === me.seat)?.out_in;
    return [
      round ? t("You went out in round {round}.", { round }) : t("You are out of this match."),
      nextMatch,
    ];
  }
  if (!isOn) return null;
  if (me.racing) return [t("This race began without you."), t("You have a seat in the next one.")];
  if (me.seat === room.host) return null;
  return [t("You chose to watch."), t("You can change that in the lobby, after this race.")];
}

function howItEnded({ place, time }: RunView, racers: number): string {
  if (time === null) return t("You gave up.");
  if (place && racers > 1 && mayShowPlace(place, racers))
    return t("You finished {place} in {time}.", { place: ordinal(place), time: clockTime(time) });
  return t("You finished in {time}.", { time: clockTime(time) });
}
