// The table that stumped the most people. Shown large, it gives up a set one feature at a time.

import { useState } from "preact/hooks";
import { type Cards, cardName, FEATURES, features } from "../../cards/card";
import { Face } from "../../cards/Face";
import { count, seconds } from "../../lib/format";
import type { Stumper as Table } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { Dialog } from "../../ui/Dialog";

const ALL_ALIKE = [
  ["All ones", "All twos", "All threes"],
  ["All circles", "All triangles", "All squares"],
  ["All blue", "All orange", "All ink"],
  ["All solid", "All dotted", "All hollow"],
];

interface Props {
  table: Table;
  starter: boolean;
}

export function Stumper({ table, starter }: Props) {
  const [isLarge, setLarge] = useState(false);
  const { round, cards, sets, met, stumped, longest } = table;
  const title = stumped ? "The table that stumped the most" : "The slowest table";
  return (
    <section class="panel stack report-stumper" aria-label={title}>
      <h2 class="muted">{title}</h2>
      <Laid cards={cards} starter={starter} />
      <p>
        {stumped === 0 && `Nobody was stumped, but in round ${round} it took ${seconds(longest)}.`}
        {stumped > 0 &&
          (met > 1
            ? `In round ${round} it stumped ${stumped} of the ${met} racers who met it.`
            : `In round ${round} it stumped the one racer who met it.`)}{" "}
        It holds {count(sets.length, "set")}.
      </p>
      <button type="button" onClick={() => setLarge(true)}>
        Show it large
      </button>
      {isLarge && (
        <Dialog title="Can you find a set?" onClose={() => setLarge(false)}>
          <Reveal table={table} starter={starter} />
        </Dialog>
      )}
    </section>
  );
}

function Reveal({ table: { cards, sets }, starter }: Props) {
  const [[turn, told], setProgress] = useState([0, 0]);
  const set = sets[turn % sets.length] ?? [];
  const names = FEATURES.slice(0, starter ? 3 : 4);
  const [first, second] = set.map(features);
  const alike = names.map((_, n) => (first?.[n] === second?.[n] ? first?.[n] : undefined));
  const isShown = told > names.length;
  const fits = (card: number) =>
    alike.slice(0, told).every((value, n) => value === undefined || features(card)[n] === value);
  const clues = alike.map((value, n) => ALL_ALIKE[n]?.[value ?? -1] ?? "All different");
  const last = (turn + 1) % sets.length ? "Another set" : "Start again";
  const steps = [...names.map((name) => `Reveal the ${name.toLowerCase()}`), "Show the set", last];
  return (
    <div class="reveal" data-repeats>
      <Laid
        cards={cards}
        starter={starter}
        left={isShown ? set : cards.filter(fits)}
        ringed={isShown}
      />
      <ol aria-label="Clues">
        {names.map((name, n) => (
          <li key={name} class={classes("", { told: n < told })}>
            <small>{name}</small> <b>{n < told ? clues[n] : "?"}</b>
          </li>
        ))}
      </ol>
      <p class="unseen" role="status">
        {isShown
          ? `The set is ${set.map((card) => cardName(card, starter)).join(", ")}.`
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
  <div class="laid" role="group" aria-label="Cards" style={{ "--lines": cards.length / 3 }}>
    {cards.map((card) => {
      const isLeft = left.includes(card);
      return (
        <span
          key={card}
          class={classes("", { out: !isLeft, ringed: ringed && isLeft })}
          role="img"
          aria-label={cardName(card, starter) + (isLeft ? "" : ", ruled out")}
        >
          <Face card={card} />
        </span>
      );
    })}
  </div>
);
