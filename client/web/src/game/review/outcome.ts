// How a race came out. The results, the spectator's screen and the replay all tell it from here.

import { clockTime, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import type { RaceView, RunView } from "../../protocol.gen";
import type { Cast } from "./Name";
import { attending } from "./standings";

const CLOSE_TIME = 2000;
// Progress is rounded down to thousandths.
const ROUNDING = 2;

const endings = () => ({
  done: "",
  time: t("Time ran out for the rest."),
  host: t("The host ended the race."),
  abandoned: t("The race was ended because those still racing were away."),
});

/** Empty for a race that ran its course. */
export function endingOf(race: RaceView, runs: Iterable<RunView>, seats: Cast["seats"]): string {
  const { called_off, end_reason, rules } = race;
  if (called_off) return t("It ended in the countdown, and does not count.");
  // With no person left racing, the server plays the bots out at once, and no time passes.
  const isCutOff = ({ seat, status }: RunView) =>
    status === "racing" && (seats.get(seat)?.kind ?? "human") === "human";
  if (end_reason === "time" && (rules.seconds || ![...runs].some(isCutOff))) return "";
  return endings()[end_reason ?? "done"];
}

/** How long a race that is over ran for. Against the clock it ends a moment after time is up. */
export const lengthOf = ({ starts_at, ended_at, ends_at }: RaceView) =>
  Math.min(ended_at ?? 0, ends_at ?? Infinity) - (starts_at ?? 0);

/** Whether a run's sets count: it has some, and the host did not remove its racer. */
export const hasScored = (run: RunView) => run.sets > 0 && !run.removed;

/** Those in first place. Nobody wins without a set, or without a rival. */
export const winnersOf = (runs: readonly RunView[]) =>
  attending(runs).length > 1 ? runs.filter((run) => run.place === 1 && hasScored(run)) : [];

/** How long after the winner the runner-up finished, if both did. */
export function marginOf([first, second]: readonly RunView[]): number | null {
  if (!first || !second || second.removed) return null;
  // A ghost that paused is behind, even if it was quicker.
  return first.time === null || second.time === null || second.time < first.time
    ? null
    : second.time - first.time;
}

/** Whether the runner-up was within 2 s or a twentieth of the time, or else within a set. */
export function isClose(order: readonly RunView[]): boolean {
  const [first, second] = order;
  if (!first || !second || !hasScored(second)) return false;
  const margin = marginOf(order);
  if (margin !== null) return margin <= Math.max(CLOSE_TIME, (first.time ?? 0) / 20);
  // Where the rest could have raced on and did not finish, it was not close.
  const ranOn = first.time !== null && (second.times.at(-1) ?? 0) > first.time;
  if (ranOn || second.status === "gave_up") return false;
  const oneSet = second.progress / second.sets;
  return second.progress + oneSet + ROUNDING >= first.progress;
}

/** Why one run is placed ahead of the next, if their sets and finishing times do not say. */
export function tieBreak(ahead: RunView, behind: RunView): string {
  if (!ahead.tiebreak || ahead.place === behind.place) return "";
  if (ahead.tiebreak === "misses") return t("fewer misses");
  if (ahead.tiebreak === "hints") return t("fewer hints");
  const [reached = 0, followed = 0] = [ahead.times.at(-1), behind.times.at(-1)];
  const digits = clockTime(reached) === clockTime(followed) ? 3 : 1;
  const times = { time: clockTime(reached, digits), other: clockTime(followed, digits) };
  return ahead.terms.target === behind.terms.target && ahead.sets === behind.sets
    ? t("reaching {sets} first, at {time} against {other}", { ...times, sets: setsOf(ahead.sets) })
    : t("reaching the same share of their target first, at {time} against {other}", times);
}
