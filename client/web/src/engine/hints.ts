// What a press of Hint tells.

import { ascending, type Cards, holds, sameCards } from "./cards";
import { openSets, type Table } from "./table";

export type HintOutcome = "lit" | "on_track" | "wrong_picks" | "nothing_new";

/** What a player has been told about one set. */
export interface Clue {
  target: Cards;
  lit: Cards;
  /** Picks from which a hint went on, which the player can trust. */
  builtOn: Cards;
  /** Picks that were said to be on track. */
  assured: Cards;
}

const union = (a: Cards, b: Cards) => ascending(new Set([...a, ...b]));

/** The answer to a press, and what the player knows after it. */
export function giveHint(table: Table, was: Clue | null, picks: Cards): [HintOutcome, Clue | null] {
  const candidates = openSets(table).filter((cards) => holds(cards, picks));
  if (!candidates.length) return ["wrong_picks", was];
  const clue =
    was && candidates.some((cards) => sameCards(cards, was.target))
      ? was
      : retargeted(was?.lit ?? [], candidates, picks);

  const builtOn = union(picks, clue.builtOn);
  const shown = union(picks, clue.lit);
  if (shown.length < 2) {
    // A trusted card goes first, or unpicking it would buy the third card.
    const unlit = clue.target.filter((card) => !shown.includes(card));
    const card = unlit.find((each) => builtOn.includes(each)) ?? (unlit[0] as number);
    return ["lit", { ...clue, lit: [...clue.lit, card], builtOn }];
  }
  if (holds(union(clue.lit, clue.assured), picks)) return ["nothing_new", clue];
  return ["on_track", { ...clue, builtOn, assured: union(picks, clue.assured) }];
}

/** A clue about one of the candidates, keeping a lit card unless it completes the trio. */
function retargeted(wasLit: Cards, candidates: Cards[], picks: Cards): Clue {
  const litIn = (cards: Cards) => cards.filter((card) => wasLit.includes(card));
  const target = candidates.reduce((a, b) => (litIn(b).length > litIn(a).length ? b : a));
  const lit = union(picks, litIn(target)).length < 3 ? litIn(target) : [];
  return { target, lit, builtOn: [], assured: [] };
}
