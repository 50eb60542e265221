// The sets on a table, for a spectator who is too far behind to help anyone.

import { type Cards, isSet } from "../cards/card";
import type { BoardView } from "../protocol.gen";

/** Among the cards that are face up by `now`. */
export function setsOn({ cards, face_down }: BoardView, now: number): Cards[] {
  const up = cards.filter((card) => !face_down.some((d) => d.card === card && d.until > now));
  const trios = up.flatMap((a, i) =>
    up.slice(i + 1).flatMap((b, j) => up.slice(i + j + 2).map((c) => [a, b, c])),
  );
  return trios.filter(isSet);
}
