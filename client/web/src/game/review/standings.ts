// The order of the standings, and where the lead changed hands. What makes one run better than
// another is the engine's business: it comes as each run's `standing` and `scores`.

import { isSeen } from "../../net/roomStore";
import type { RunView } from "../../protocol.gen";

type Key = readonly number[];

const compareKeys = (a: Key, b: Key) =>
  a.map((part, index) => part - (b[index] ?? 0)).find(Boolean) ?? 0;

export const ranked = (runs: Iterable<RunView>) =>
  [...runs].sort(
    (a, b) =>
      (a.place && b.place ? a.place - b.place : 0) ||
      compareKeys(a.standing, b.standing) ||
      a.seat - b.seat,
  );

/** Someone who never saw the race counts for neither side. */
export const attending = (runs: Iterable<RunView>) => [...runs].filter(({ absent }) => !absent);

export interface Lead {
  seat: number;
  time: number;
  sets: number;
}

/** Each time that someone new was first to the highest score. None is known with private runs. */
export function leadChanges(runs: readonly RunView[]): Lead[] {
  const steps = runs.flatMap(({ seat, times, scores, removed }) =>
    (removed ? [] : times).map((time, index) => ({
      seat,
      time,
      sets: index + 1,
      score: scores[index] ?? 0,
    })),
  );
  const changes: Lead[] = [];
  let best = -Infinity;
  for (const { score, ...step } of steps.sort((a, b) => a.time - b.time)) {
    if (score > best && step.seat !== changes.at(-1)?.seat) changes.push(step);
    best = Math.max(best, score);
  }
  return attending(runs).length > 1 && runs.every(isSeen) ? changes : [];
}

/** The runs that had begun by a past time, as they stood. Misses and hints have no times. */
export const runsAt = (runs: readonly RunView[], time: number, startsAt = 0) =>
  runs
    .filter(({ terms }) => (terms.start ?? 0) <= time)
    .map((run): RunView => {
      if (!isSeen(run)) return run;
      const times = run.times.filter((each) => each <= time);
      const scores = run.scores.slice(0, times.length);
      const stoppedAt = run.time ?? (run.gave_up_at ?? Infinity) - startsAt;
      const removed = run.removed && stoppedAt <= time;
      const standing =
        removed || run.absent ? run.standing : [-(scores.at(-1) ?? 0), times.at(-1) ?? 0];
      // Only a finisher's place is known before the end.
      if (stoppedAt <= time)
        return { ...run, standing, place: run.time === null ? null : run.place };
      return {
        ...run,
        status: "racing",
        sets: times.length,
        times,
        scores,
        standing,
        progress: run.sets && (run.progress * times.length) / run.sets,
        time: null,
        place: null,
        misses: 0,
        hints: 0,
        removed,
      };
    });
