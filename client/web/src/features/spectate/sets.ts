// The sets on a table, for a spectator who is too far behind to help anyone.

import { type Cards, findSets } from "../../engine/cards";
import type { BoardView } from "../../protocol.gen";

/** Among the cards that are face up by `now`. */
export function setsOn({ cards, face_down }: BoardView, now: number): Cards[] {
  return findSets(cards.filter((card) => !face_down.some((d) => d.card === card && d.until > now)));
}
