// Tells a screen reader what the eye would catch: new cards, hinted ones, and the last seconds.

import { useRef } from "preact/hooks";
import type { Cards } from "../../engine/cards";
import { t } from "../../platform/i18n/i18n";
import { cardNames } from "../cards/card";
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
    cardNames(
      cards.filter((card) => !known.includes(card)),
      starter,
    );
  const [dealt, hinted] = [named(up, last.current.up), named(lit, last.current.lit)];
  const text = hinted
    ? t("Hint: {cards}.", { cards: hinted })
    : dealt
      ? t("New cards: {cards}.", { cards: dealt })
      : last.current.text;
  last.current = { up, lit, text };
  return (
    <div class="unseen" aria-live="polite">
      <p>{text}</p>
      {ending && <p>{t("These are the last seconds.")}</p>}
    </div>
  );
}
