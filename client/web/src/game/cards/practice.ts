// Cards to practise on. They are drawn at random in the browser, and belong to no deal.

import { type Cards, findSets } from "../../engine/cards";

/** The table with other cards in the place of `taken`, drawn until it holds a set. */
export function refilled(
  table: Cards,
  taken: Cards,
  deckSize: number,
  random = Math.random,
): Cards {
  for (;;) {
    const deck = Array.from({ length: deckSize }, (_, card) => card).filter(
      (card) => !table.includes(card),
    );
    const draw = () => deck.splice(Math.floor(random() * deck.length), 1);
    const next = table.flatMap((card) => (taken.includes(card) ? draw() : card));
    if (findSets(next).length) return next;
  }
}
