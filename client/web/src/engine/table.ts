// One table of cards: how it opens, and what moves when a set is taken.

import { BEAT, type FaceDown, MODES, PUZZLE_SETS, SCAN } from "../protocol.gen";
import { ascending, type Cards, findSets, holds, sameCards } from "./cards";
import type { Mode } from "./codes";

export interface Table {
  cards: Cards;
  /** The cards yet to be dealt, in order. */
  deck: Cards;
  faceDown: readonly FaceDown[];
  /** Puzzle only: sets whose cards stayed. */
  found: readonly Cards[];
  exhausted: boolean;
}

/** Whether these cards are here, and not yet claimed together. */
export const offers = (table: Pick<Table, "cards" | "found">, cards: Cards) =>
  holds(table.cards, cards) && !table.found.some((found) => sameCards(found, cards));

/** The sets that would score. */
export const openSets = (table: Table) =>
  findSets(table.cards).filter((cards) => offers(table, cards));

/** When the last of these cards turns up. */
export const faceUpAt = (table: Table, cards: Cards) =>
  Math.max(0, ...table.faceDown.map(({ card, until }) => (cards.includes(card) ? until : 0)));

export function openTable(mode: Mode, deck: Cards, at: number): Table {
  const rest = [...deck];
  return toppedUp(rest.splice(0, MODES[mode].tableSize), rest, [], at);
}

/** The table after a set was taken from it at `at`. */
export function takeSet(mode: Mode, table: Table, set: Cards, at: number): Table {
  if (mode === "puzzle") {
    const found = [...table.found, set];
    return { ...table, found, exhausted: found.length === PUZZLE_SETS };
  }
  const [cards, deck, until] = [[...table.cards], [...table.deck], at + BEAT];
  const gaps = ascending(set.map((card) => cards.indexOf(card)));
  const faceDown = table.faceDown.filter((down) => down.until > at);
  const refills = cards.length <= MODES[mode].tableSize && deck.length;
  const fillers = refills
    ? deck.splice(0, 3)
    : cards.splice(-3).filter((card) => !set.includes(card));
  fillers.forEach((card, index) => {
    cards[gaps[index] as number] = card;
    if (refills) faceDown.push({ card, until, extra: false });
  });
  return toppedUp(cards, deck, faceDown, until);
}

/** Add three cards, one scan apart, until there is a set or the deck is empty. */
function toppedUp(cards: number[], deck: number[], faceDown: FaceDown[], at: number): Table {
  for (let until = at + SCAN; ; until += SCAN) {
    const exhausted = !findSets(cards).length;
    if (!exhausted || !deck.length) return { cards, deck, faceDown, found: [], exhausted };
    for (const card of deck.splice(0, 3)) {
      cards.push(card);
      faceDown.push({ card, until, extra: true });
    }
  }
}
