// How a race came out. The results, the spectator's screen and the replay all tell it from here.

import { clockTime, count } from "../lib/format";
import type { RaceView, RunView } from "../protocol.gen";

const ENDINGS = {
  done: "",
  time: "Time ran out for the rest.",
  host: "The host ended the race.",
  abandoned: "The race was ended because those still racing were away.",
};

/** Empty for a race that ran its course. */
export const endingOf = (race: RaceView) =>
  race.called_off
    ? "It ended in the countdown, and does not count."
    : ENDINGS[race.end_reason ?? "done"];

/** Whether a run's sets count: it has some, and the host did not remove its racer. */
export const hasScored = (run: RunView) => run.sets > 0 && !run.removed;

/** Those in first place. Nobody wins without a set, or without a rival. */
export const winnersOf = (runs: readonly RunView[]) =>
  runs.length > 1 ? runs.filter((run) => run.place === 1 && hasScored(run)) : [];

/** Why one run is placed ahead of the next, if their sets and finishing times do not say. */
export function tieBreak(ahead: RunView, behind: RunView): string {
  const [reached, followed] = [ahead.times.at(-1), behind.times.at(-1)];
  const level = ahead.sets === behind.sets && ahead.time === behind.time;
  if (!level || ahead.place === behind.place || behind.removed) return "";
  if (reached !== undefined && followed !== undefined && reached < followed) {
    const digits = clockTime(reached) === clockTime(followed) ? 3 : 1;
    const times = `${clockTime(reached, digits)} against ${clockTime(followed, digits)}`;
    return `reaching ${count(ahead.sets, "set")} first, at ${times}`;
  }
  return ahead.misses < behind.misses ? "fewer misses" : "fewer hints";
}
