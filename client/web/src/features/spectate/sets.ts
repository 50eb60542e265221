// The sets on a table, for a spectator who is too far behind to help anyone.

import type { Cards } from "../../game/cards/card";
import { setsAmong } from "../../game/cards/practice";
import type { BoardView } from "../../protocol.gen";

/** Among the cards that are face up by `now`. */
export function setsOn({ cards, face_down }: BoardView, now: number): Cards[] {
  return setsAmong(
    cards.filter((card) => !face_down.some((d) => d.card === card && d.until > now)),
  );
}
