// Tells a screen reader what the eye would catch: new cards, hinted ones, and the last seconds.

import { useRef } from "preact/hooks";
import { type Cards, cardName } from "../cards/card";
import type { Slot } from "../table/dealing";

interface Props {
  slots: Slot[];
  lit: Cards;
  starter: boolean;
  ending: boolean;
}

export function Narrator({ slots, lit, starter, ending }: Props) {
  const up = slots.filter(({ state }) => state === "up").map(({ card }) => card);
  const last = useRef({ up, lit, text: "" });
  const named = (cards: Cards, known: Cards) =>
    cards
      .filter((card) => !known.includes(card))
      .map((card) => cardName(card, starter))
      .join(", ");
  const [dealt, hinted] = [named(up, last.current.up), named(lit, last.current.lit)];
  const text = hinted ? `Hint: ${hinted}.` : dealt ? `New cards: ${dealt}.` : last.current.text;
  last.current = { up, lit, text };
  return (
    <div class="unseen" aria-live="polite">
      <p>{text}</p>
      {ending && <p>These are the last seconds.</p>}
    </div>
  );
}
