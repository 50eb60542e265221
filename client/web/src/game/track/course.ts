// Where on the track a run is, from 0 at the start to 1 at the far end.

import { targetOf } from "../../platform/i18n/format";
import { FORMATS, type Rules, type RunView } from "../../protocol.gen";

export interface Course {
  /** Where the finish line or everyone's target is. Null if there is neither. */
  line: number | null;
  at(run: RunView): number;
  /** The length of one set in this run's lane, or 0 if that is not known. */
  stride(run: RunView): number;
}

/** Most sets wins, so there is no line to cross. */
export const isOpenEnded = (rules: Rules) =>
  !!rules.seconds || (FORMATS[rules.format].one_table && !rules.goal && !rules.evened);

/** What runs are compared by: the share of one's own way, or the sets where there is no such way. */
export function shareOf(run: RunView, rules: Rules): number {
  if (!isOpenEnded(rules) || rules.evened) return run.progress / 1000;
  return run.sets;
}

/** The first of `least`, half as much again, and so on, that leaves room ahead of the leader. */
function lengthFor(best: number, least: number): number {
  let length = least;
  while (length <= best) length *= 1.5;
  return length;
}

export function courseOf(runs: readonly RunView[], rules: Rules): Course {
  if (!isOpenEnded(rules)) {
    return {
      line: 1,
      at: (run) => Math.min(shareOf(run, rules), 1),
      stride: (run) => 1 / (targetOf(rules, run.terms) || Infinity),
    };
  }
  const best = Math.max(0, ...runs.map((run) => shareOf(run, rules)));
  const length = lengthFor(best, rules.evened ? 1.25 : 8);
  return {
    line: rules.evened ? 1 / length : null,
    at: (run) => shareOf(run, rules) / length,
    stride: (run) => 1 / length / (rules.evened ? (run.terms.target ?? Infinity) : 1),
  };
}

const HUDDLES = 14;
const ELBOW_ROOM = 0.06;
const WIDEST_HUDDLE = 0.34;

/** Spreads those at the same point over two rows and a little of the way, so that all are seen. */
export function huddle(points: readonly number[]): { at: number; row: number }[] {
  const groups = points.map((point) => Math.round(point * HUDDLES));
  return points.map((point, index) => {
    const same = (group: number) => group === groups[index];
    const [turn, size] = [groups.slice(0, index).filter(same).length, groups.filter(same).length];
    if (size === 1) return { at: point, row: 0 };
    const width = Math.min(((size - 1) / 2) * ELBOW_ROOM, WIDEST_HUDDLE);
    // A huddle trails its point, so that it passes no leader, except where the start is in the way.
    const front = Math.max(point, width);
    return { at: front - (width * turn) / (size - 1), row: turn % 2 ? 1 : -1 };
  });
}
