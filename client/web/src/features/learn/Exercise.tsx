// One lesson. The cards and the check bar say all that it needs, and the words only repeat them.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Cards, isSet, sameCards } from "../../engine/cards";
import { cardName, whyNot } from "../../game/cards/card";
import { Face } from "../../game/cards/Face";
import { CheckBar } from "../../game/play/CheckBar";
import { playCue } from "../../game/play/feedback";
import { useInput } from "../../game/table/input";
import { keyLabel, keysInUse } from "../../game/table/keys";
import { t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import { mediaQuery } from "../../platform/storage/prefs";
import { classes } from "../../ui/classes";
import type { Lesson } from "./lessons";
import "./Exercise.css";

/** Long enough to read the check bar. */
const ADMIRED_FOR = 1500;
const LIT_AFTER = 2;

// As in Exercise.css.
const sideways = mediaQuery("(orientation: landscape) and (min-width: 35.0625em)");

const NONE: Cards = [];

interface Props {
  lesson: Lesson;
  /** At each answer, with how many misses came before it. */
  onTry?(picks: Cards, misses: number): void;
  onSolved(): void;
}

export function Exercise({ lesson, onTry, onSolved }: Props) {
  const { given, choices, sets, starter, stalledFor } = lesson;
  const [{ picks, misses }, setState] = useState({ picks: NONE, misses: lesson.misses ?? 0 });
  const laid = [...given, ...picks];
  const solves = (cards: Cards) => sets.some((set) => sameCards(set, cards));
  const solved = solves(laid);
  const missed = laid.length === 3 && !solved;
  useLayoutEffect(() => {
    if (laid.length === 3) onTry?.(picks, misses - Number(missed));
  }, [picks]);
  useEffect(() => {
    const timer = solved ? setTimeout(onSolved, ADMIRED_FOR) : undefined;
    return () => clearTimeout(timer);
  }, [solved]);

  // From the latest state, since two fingers can land before one redraw.
  const pick = (card: number) =>
    setState((was) => {
      const before = [...given, ...was.picks];
      if (solves(before)) return was;
      const kept = before.length === 3 ? NONE : was.picks;
      const picks = kept.includes(card) ? kept.filter((each) => each !== card) : [...kept, card];
      const isMiss = given.length + picks.length === 3 && !solves([...given, ...picks]);
      playCue(isMiss ? "miss" : solves([...given, ...picks]) ? "set" : "pick");
      return { picks, misses: was.misses + Number(isMiss) };
    });

  const table = useRef<HTMLDivElement>(null);
  const inColumns = sideways.value && choices.length > 6;
  const slots = choices.map((card) => ({ card, state: "up" as const }));
  const handlers = useInput(table, slots, inColumns, pick);

  // Each further miss lights one more card of the answer.
  const lit = sets[0]
    ?.filter((card) => !given.includes(card))
    .slice(0, Math.max(0, misses - LIT_AFTER + 1));

  function words() {
    if (solved) return t("That's a set!");
    if (missed)
      return isSet(laid)
        ? t("That set has already been found.")
        : t("Not a set. {reason}", { reason: whyNot(laid) });
    if (stalledFor)
      return t("This table took you {time}. Find a set.", { time: seconds(stalledFor) });
    return given.length
      ? t("Tap the card that completes the set.")
      : t("Find three cards that make a set.");
  }

  return (
    <div class={classes("exercise vstack", { solved, missed })}>
      <div class="trio" role="group" aria-label={t("The set")}>
        {[laid[0], laid[1], laid[2]].map((card, place) =>
          card === undefined ? (
            <span key={place} class="gap" aria-hidden="true">
              ?
            </span>
          ) : (
            <span key={`${place} ${card}`} role="img" aria-label={cardName(card, starter)}>
              <Face card={card} />
            </span>
          ),
        )}
      </div>
      <CheckBar cards={laid} starter={starter} />
      <p
        class={classes("status", { good: solved, bad: missed })}
        role="status"
        aria-label={t("Status")}
      >
        {words()}
      </p>
      <div class="choices-box">
        <div
          ref={table}
          class="choices"
          role="group"
          aria-label={t("Table")}
          data-cards={choices.length}
          style={{ "--cards": choices.length }}
        >
          {choices.map((card, slot) => {
            const [name, picked] = [cardName(card, starter), picks.includes(card)];
            const hinted = !solved && lit?.includes(card);
            return (
              <button
                key={card}
                type="button"
                class={classes("card up", { picked, hinted, shaking: picked && missed })}
                aria-label={hinted ? t("{card}, hint", { card: name }) : name}
                aria-pressed={picked}
                {...handlers(slot)}
              >
                <Face card={card} />
                {keysInUse.value && <kbd data-key={keyLabel(slot, inColumns)} />}
              </button>
            );
          })}
        </div>
      </div>
    </div>
  );
}
