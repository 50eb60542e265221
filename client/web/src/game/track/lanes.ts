// Who is shown on the track, and who may be named. Every list of runs here is in order of place.

import { isSeen, unseenRun } from "../../net/roomStore";
import { clockTime } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import type { RunView, SeatView } from "../../protocol.gen";

/** How many leaders a public screen names in a large room. */
export const LEADERS = 5;

/** As in the server's `views/visibility.py`. */
const FEWEST_LEADERS = 3;
export const leadersAmong = (racers: number) =>
  Math.min(Math.max(Math.floor(racers / 2), FEWEST_LEADERS), LEADERS);

/** A host is sent every run. A screen that a class may see shows no more than the class is sent. */
export const leadersOnly = (order: readonly RunView[], picked: readonly unknown[] = []) => {
  // A partner's run has only their side's score.
  const isShown = (run: RunView, index: number) =>
    run.side ||
    picked.includes(run.seat) ||
    (index < leadersAmong(order.length) && run.sets > 0 && !run.removed);
  const shown = order.filter(isShown);
  return [
    ...shown.map((run) => ({
      ...run,
      misses: null,
      hints: null,
      terms: { ...run.terms, target: undefined },
    })),
    ...order.filter((run) => !shown.includes(run)).map(({ seat }) => unseenRun(seat)),
  ];
};

/** Undefined where private runs may lie between this one and the leaders. */
export function placeIn(order: readonly RunView[], run: RunView): number | undefined {
  const index = order.indexOf(run);
  const next = order[index + 1];
  return run.place ?? (index < FEWEST_LEADERS || !next || isSeen(next) ? index + 1 : undefined);
}

export const isLarge = (racers: number) => racers > 8;

export const isUpperHalf = (place: number, racers: number) => place <= Math.ceil(racers / 2);

/** In a large room nobody is shown to be in the lower half. */
export const mayShowPlace = (place: number, racers: number) =>
  !isLarge(racers) || isUpperHalf(place, racers);

/** Those who fell short keep the status after the race, but then they have a place. */
const isRacing = (run: RunView) => run.status === "racing" && !run.place && !run.absent;

/**
 * Those who get a lane: the pinned seats, then the leaders.
 * Half of the leaders' lanes are kept for those still racing.
 */
export function inLanes(
  order: readonly RunView[],
  lanes: number,
  pinned: readonly (number | null | undefined)[] = [],
): RunView[] {
  const kept = order.filter((run) => pinned.includes(run.seat) && isSeen(run));
  const leaders = order.filter(
    (run, index) => !kept.includes(run) && isSeen(run) && mayShowPlace(index + 1, order.length),
  );
  const free = Math.max(0, lanes - kept.length);
  const racing = leaders.filter(isRacing).slice(0, free > 1 ? Math.ceil(free / 2) : 0);
  const laned = new Set([...kept, ...[...new Set([...racing, ...leaders])].slice(0, free)]);
  return order.filter((run) => laned.has(run));
}

/** Empty for someone who is simply racing. */
export function presence(run: RunView, seat: SeatView | undefined): string {
  if (run.removed) return t("removed");
  if (run.absent) return t("absent");
  if (run.time !== null) return t("finished {time}", { time: clockTime(run.time) });
  if (seat?.presence === "left") return t("left");
  if (run.status === "gave_up") return t("gave up");
  return seat?.presence === "away" ? t("away") : "";
}
