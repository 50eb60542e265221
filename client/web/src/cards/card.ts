// The only rules that the browser knows: how to name a card and how to judge three.

export type Cards = readonly number[];
export type Likeness = "same" | "different" | "mixed";

export const FEATURES = ["Number", "Shape", "Color", "Fill"] as const;
export const COLORS = ["blue", "orange", "ink"] as const;
export const FILLS = ["solid", "dotted", "hollow"] as const;
const SHAPES = ["circle", "triangle", "square"] as const;

type Digit = 0 | 1 | 2;

/** A card's base-3 digits, lowest first: number, shape, color and fill. */
export const features = (card: number) =>
  [1, 3, 9, 27].map((place) => Math.floor(card / place) % 3) as [Digit, Digit, Digit, Digit];

/** Starter has no fill feature, so its names leave the fill out. */
export function cardName(card: number, starter: boolean): string {
  const [number, shape, color, fill] = features(card);
  const look = starter ? COLORS[color] : `${COLORS[color]} ${FILLS[fill]}`;
  return `${number + 1} ${look} ${SHAPES[shape]}${number ? "s" : ""}`;
}

export function compare(cards: Cards): Likeness[] {
  const rows = cards.map(features);
  return FEATURES.map((_, feature) => {
    const kinds = new Set(rows.map((row) => row[feature])).size;
    return kinds === 1 ? "same" : kinds === 3 ? "different" : "mixed";
  });
}

/** The features that spoil a set, in lower case. */
export const failingFeatures = (verdict: Likeness[]) =>
  FEATURES.filter((_, index) => verdict[index] === "mixed").map((name) => name.toLowerCase());

export const sameCards = (a: Cards, b: Cards) =>
  a.length === b.length && a.every((card) => b.includes(card));
