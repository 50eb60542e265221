// The order of the standings, and where the lead changed hands.

import type { RunView } from "../protocol.gen";

/** For display only. Places come from the server, and win where both runs have one. */
export function ranked(runs: Iterable<RunView>): RunView[] {
  const reached = (run: RunView) => run.times.at(-1) ?? 0;
  return [...runs].sort(
    (a, b) =>
      (a.place && b.place ? a.place - b.place : 0) ||
      Number(b.time !== null) - Number(a.time !== null) ||
      (a.time === null ? b.sets - a.sets : 0) ||
      reached(a) - reached(b) ||
      a.misses - b.misses ||
      a.hints - b.hints ||
      a.seat - b.seat,
  );
}

export interface Lead {
  seat: number;
  time: number;
  sets: number;
}

/** Each time that someone new went ahead. Whoever finishes first keeps the lead for good. */
export function leadChanges(runs: readonly RunView[]): Lead[] {
  const steps = runs.flatMap((run) =>
    run.times.map((time, index) => ({
      seat: run.seat,
      time,
      sets: index + 1,
      last: time === run.time,
    })),
  );
  const found: Lead[] = [];
  let most = 0;
  for (const step of steps.sort((a, b) => a.time - b.time)) {
    if ((step.sets > most || step.last) && step.seat !== found.at(-1)?.seat) found.push(step);
    most = Math.max(most, step.sets);
    if (step.last) break;
  }
  return runs.length > 1 ? found : [];
}
