// A card's picture.

import { type Cards, type Feature, features } from "../../engine/cards";
import { COLORS, cardNames, FILLS } from "./card";
import "./Face.css";

const OUTLINES = [
  "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0z",
  "M0-14.5L16 14H-16z",
  "M-13.5-13.5h27v27h-27z",
];
const PITCH = 38;

export function Face({ card, tall = false }: { card: number; tall?: boolean }) {
  const [number, shape, color, fill] = features(card);
  const offsets = [0, 1, 2].slice(0, number + 1).map((index) => (index - number / 2) * PITCH);
  return (
    <span class={`face ${COLORS[color]} ${FILLS[fill]}`}>
      <svg viewBox={tall ? "-23 -66 46 132" : "-62 -22 124 44"} aria-hidden="true">
        {/* A browser that forces dark mode darkens backgrounds, but leaves drawings alone. */}
        <rect x="-400" y="-400" width="800" height="800" />
        {offsets.map((offset) => (
          <g key={offset} transform={tall ? `translate(0 ${offset})` : `translate(${offset})`}>
            {FILLS[fill] === "dotted" && <path d={OUTLINES[shape]} mask="url(#dots)" />}
            <path d={OUTLINES[shape]} fill={FILLS[fill] === "solid" ? undefined : "none"} />
          </g>
        ))}
      </svg>
    </span>
  );
}

// A drop of paint, which is none of the shapes.
const DROP = "M0-16c7 9 12 14 12 20a12 12 0 0 1-24 0c0-6 5-11 12-20z";

// Not text, which forced dark mode would bleach.
const DIGITS = [
  "M-6-7l7-6v26",
  "M-8-7c1-8 16-8 16 1 0 6-9 10-16 19H9",
  "M-8-10c13-9 22 8 6 9 18 0 10 21-7 11",
];

/** One feature of a card, drawn so that it says nothing of the other three. */
export function Value({ card, feature }: { card: number; feature: Feature }) {
  const value = features(card)[feature];
  const look = ["number", "hollow", COLORS[value], FILLS[value]][feature];
  const outline = [DIGITS[value], OUTLINES[value]][feature] ?? DROP;
  return (
    <svg class={`value ${look}`} viewBox="-22 -22 44 44" aria-hidden="true">
      <rect x="-22" y="-22" width="44" height="44" />
      {look === "dotted" && <path d={outline} mask="url(#dots)" />}
      <path d={outline} fill={feature === 2 || look === "solid" ? undefined : "none"} />
    </svg>
  );
}

const SIGNS = {
  same: "M2 4h8M2 8h8",
  different: "M2 4h8M2 8h8M8 1L4 11",
  mixed: "M3 3l6 6M9 3L3 9",
  set: "M2 7l3 3 5-8",
};

/** Drawn, since a device's fonts may lack it. */
export const Sign = ({ of }: { of: keyof typeof SIGNS }) => (
  <svg class="sign" viewBox="0 0 12 12" aria-hidden="true">
    <path d={SIGNS[of]} />
  </svg>
);

/** The dots of every dotted face. A mask, since forced dark mode would bleach a pattern of ink. */
export const Patterns = () => (
  <svg class="unseen" aria-hidden="true">
    <pattern id="grid" width="8" height="8" patternUnits="userSpaceOnUse" fill="#fff">
      {["0 0", "8 0", "4 4", "0 8", "8 8"].map((centre) => (
        <circle key={centre} r="1.45" transform={`translate(${centre})`} />
      ))}
    </pattern>
    <mask id="dots">
      <rect x="-20" y="-20" width="40" height="40" fill="url(#grid)" />
    </mask>
  </svg>
);

/** A few small cards in a row, as an illustration. */
export function CardRow({ cards, starter = false }: { cards: Cards; starter?: boolean }) {
  return (
    <span class="card-row ltr" role="img" aria-label={cardNames(cards, starter)}>
      {cards.map((card) => (
        <Face key={card} card={card} />
      ))}
    </span>
  );
}
