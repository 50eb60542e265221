// The table that stumped the most people. Shown large, it gives up a set one feature at a time.

import { useState } from "preact/hooks";
import { type Cards, features } from "../../engine/cards";
import { cardName, cardNames, featureNames } from "../../game/cards/card";
import { Face } from "../../game/cards/Face";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import type { Stumper as Table } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { Dialog } from "../../ui/Dialog";
import "./HardestTable.css";

const allAlike = () => [
  [t("All ones"), t("All twos"), t("All threes")],
  [t("All circles"), t("All triangles"), t("All squares")],
  [t("All blue"), t("All orange"), t("All ink")],
  [t("All solid"), t("All dotted"), t("All hollow")],
];

interface Props {
  table: Table;
  starter: boolean;
}

export function HardestTable({ table, starter }: Props) {
  const [isLarge, setLarge] = useState(false);
  const { round, cards, sets, met, stumped, longest } = table;
  const title = stumped ? t("The table that stumped the most") : t("The slowest table");
  return (
    <section class="panel stack hardest-table" aria-label={title}>
      <h2 class="muted">{title}</h2>
      <Laid cards={cards} starter={starter} />
      <p>
        {stumped
          ? t(
              "In round {round} it stumped {met, plural, one{the one racer} other{{stumped} of the # racers}} who met it.",
              { round, met, stumped },
            )
          : t("Nobody was stumped, but in round {round} it took {time}.", {
              round,
              time: seconds(longest),
            })}{" "}
        {t("It holds {sets}.", { sets: setsOf(sets.length) })}
      </p>
      <button type="button" onClick={() => setLarge(true)}>
        {t("Show it large")}
      </button>
      {isLarge && (
        <Dialog title={t("Can you find a set?")} onClose={() => setLarge(false)}>
          <Reveal table={table} starter={starter} />
        </Dialog>
      )}
    </section>
  );
}

function Reveal({ table: { cards, sets }, starter }: Props) {
  const [[turn, told], setProgress] = useState([0, 0]);
  const set = sets[turn % sets.length] ?? [];
  const names = featureNames(starter);
  const [first, second] = set.map(features);
  const alike = names.map((_, n) => (first?.[n] === second?.[n] ? first?.[n] : undefined));
  const isShown = told > names.length;
  const fits = (card: number) =>
    alike.slice(0, told).every((value, n) => value === undefined || features(card)[n] === value);
  const clues = alike.map((value, n) => allAlike()[n]?.[value ?? -1] ?? t("All different"));
  const reveals = [
    t("Reveal the number"),
    t("Reveal the shape"),
    t("Reveal the color"),
    t("Reveal the fill"),
  ];
  const last = (turn + 1) % sets.length ? t("Another set") : t("Start again");
  const steps = [...reveals.slice(0, names.length), t("Show the set"), last];
  return (
    <div class="reveal" data-repeats>
      <Laid
        cards={cards}
        starter={starter}
        left={isShown ? set : cards.filter(fits)}
        ringed={isShown}
      />
      <ol aria-label={t("Clues")}>
        {names.map((name, n) => (
          <li key={name} class={classes("", { told: n < told })}>
            <small>{name}</small> <b>{n < told ? clues[n] : "?"}</b>
          </li>
        ))}
      </ol>
      <p class="unseen" role="status">
        {isShown
          ? t("The set is {cards}.", { cards: cardNames(set, starter) })
          : told > 0 && `${names[told - 1]}: ${clues[told - 1]}.`}
      </p>
      <button
        type="button"
        class="primary"
        onClick={() => setProgress(isShown ? [turn + 1, 0] : [turn, told + 1])}
      >
        {steps[told]}
      </button>
    </div>
  );
}

interface LaidProps {
  cards: Cards;
  starter: boolean;
  /** Those that are not ruled out. */
  left?: Cards;
  ringed?: boolean;
}

const Laid = ({ cards, starter, left = cards, ringed = false }: LaidProps) => (
  <div
    class="laid ltr"
    role="group"
    aria-label={t("Cards")}
    style={{ "--lines": cards.length / 3 }}
  >
    {cards.map((card) => {
      const name = cardName(card, starter);
      const isLeft = left.includes(card);
      return (
        <span
          key={card}
          class={classes("", { out: !isLeft, ringed: ringed && isLeft })}
          role="img"
          aria-label={isLeft ? name : t("{card}, ruled out", { card: name })}
        >
          <Face card={card} />
        </span>
      );
    })}
  </div>
);
