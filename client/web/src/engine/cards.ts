// Cards, and what makes three of them a set.

export type Cards = readonly number[];
export type Likeness = "same" | "different" | "mixed";

export const FEATURES = [0, 1, 2, 3] as const;

export type Feature = (typeof FEATURES)[number];
export type Digit = 0 | 1 | 2;

const PLACES = [1, 3, 9, 27];

/** A card's base-3 digits, lowest first: number, shape, color and fill. */
export const features = (card: number) =>
  PLACES.map((place) => Math.floor(card / place) % 3) as [Digit, Digit, Digit, Digit];

/** How three cards compare on each feature. One `mixed` spoils the set. */
export function compare(cards: Cards): Likeness[] {
  const rows = cards.map(features);
  return FEATURES.map((feature) => {
    const kinds = new Set(rows.map((row) => row[feature])).size;
    return kinds === 1 ? "same" : kinds === 3 ? "different" : "mixed";
  });
}

export const isSet = (cards: Cards) => !compare(cards).includes("mixed");

/** The card that completes a set: its digits bring each sum to a multiple of three. */
const partner = (a: number, b: number): number =>
  a + b && ((2 * (a + b)) % 3) + 3 * partner((a / 3) | 0, (b / 3) | 0);

export const ascending = (cards: Iterable<number>) => [...cards].sort((a, b) => a - b);

/** Every set among the cards, each in ascending order. */
export function findSets(cards: Cards): Cards[] {
  const ordered = ascending(cards);
  const sets: Cards[] = [];
  for (const a of ordered)
    for (const b of ordered) {
      const c = a < b ? partner(a, b) : 0;
      if (c > b && cards.includes(c)) sets.push([a, b, c]);
    }
  return sets;
}

export const holds = (cards: Cards, some: Cards) => some.every((card) => cards.includes(card));

export const sameCards = (a: Cards, b: Cards) => a.length === b.length && holds(b, a);
