// What the lessons ask. They are made in the browser, and belong to no deal.

import { type Cards, FEATURES, features } from "../../game/cards/card";
import { setsAmong } from "../../game/cards/practice";
import type { Replay } from "../../protocol.gen";

export interface Lesson {
  /** Cards of the set that are laid out already: two, or none. */
  given: Cards;
  choices: Cards;
  /** The sets that solve it. */
  sets: readonly Cards[];
  starter: boolean;
  /** For a table from one of the player's own rounds, how long it took them. */
  stalledFor?: number;
}

type Random = () => number;

/** The same numbers for the same seed, so that a class and its projector see the same lessons. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const below = (limit: number, random: Random) => Math.floor(random() * limit);

const shuffled = <T>(items: readonly T[], random: Random) =>
  items
    .map((item) => [random(), item] as const)
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** The card with each feature moved on by that many values. */
const moved = (card: number, steps: readonly number[]) =>
  features(card).reduce<number>(
    (sum, value, n) => sum + ((value + (steps[n] ?? 0)) % 3) * 3 ** n,
    0,
  );

const featuresOf = (starter: boolean) => (starter ? [0, 1, 2] : [0, 1, 2, 3]);

/** A set whose cards differ in just these features. */
function setWith(
  differing: readonly number[],
  starter: boolean,
  random: Random,
): [number, number, number] {
  const step = [0, 1, 2, 3].map((n) => (differing.includes(n) ? 1 + below(2, random) : 0));
  const first = below(starter ? 27 : 81, random);
  return [first, moved(first, step), moved(moved(first, step), step)];
}

/** Two cards, and three to choose the third from. Each wrong one fails on a single feature. */
function completing(differing: readonly number[], starter: boolean, random: Random): Lesson {
  const set = setWith(differing, starter, random);
  const [first, second, third] = set;
  const nearMisses = shuffled(featuresOf(starter), random)
    .map((feature) =>
      moved(
        third,
        [0, 1, 2, 3].map((n) => (n === feature ? 1 + below(2, random) : 0)),
      ),
    )
    .filter((card) => !set.includes(card));
  const choices = shuffled([third, ...nearMisses.slice(0, 2)], random);
  return { given: [first, second], choices, sets: [set], starter };
}

/** That many cards, among which lies one set. */
function finding(
  differing: readonly number[],
  size: number,
  starter: boolean,
  random: Random,
): Lesson {
  const set = setWith(differing, starter, random);
  const cards = [...set];
  while (cards.length < size) {
    const card = below(starter ? 27 : 81, random);
    if (!cards.includes(card) && setsAmong([...cards, card]).length === 1) cards.push(card);
  }
  return { given: [], choices: shuffled(cards, random), sets: [set], starter };
}

/** Counting to three needs no telling, so it comes first. */
const FIRST: Lesson = {
  given: [12, 13],
  choices: [5, 14, 17],
  sets: [[12, 13, 14]],
  starter: true,
};

export function ladder(): Lesson[] {
  const [random, [number, shape, color, fill]] = [seeded(2718), FEATURES];
  return [
    FIRST,
    ...[
      [color],
      [shape, color],
      [number, shape],
      [number, shape, color],
      [shape, color, fill],
      [number, shape, color, fill],
    ].map((differing) => completing(differing, !differing.includes(fill), random)),
    finding([shape], 4, true, random),
    finding([number, color], 6, true, random),
  ];
}

export function drill(differences: number, starter: boolean, random: Random): Lesson[] {
  const differing = () => shuffled(featuresOf(starter), random).slice(0, differences);
  return [
    ...[1, 2, 3].map(() => completing(differing(), starter, random)),
    ...[6, 6, 9].map((size) => finding(differing(), size, starter, random)),
  ];
}

const STALLS = 3;
/** Anything longer had a break in it. */
const LONGEST_LOOK = 600_000;

/** The tables of these rounds at which their reader looked longest, the longest first. */
export function stalls(replays: readonly Replay[]): Lesson[] {
  const looks = replays.flatMap(({ race, runs, tracks, you }) => {
    const frames = tracks.find(({ seat }) => seat === you)?.frames ?? [];
    const tables = frames.filter(
      ({ board }, index) => board.step !== frames[index - 1]?.board.step,
    );
    const stop = runs.find(({ seat }) => seat === you)?.gave_up_at ?? race.ended_at ?? 0;
    return tables.map(({ at, board, sets }, index) => ({
      given: [],
      choices: board.cards,
      sets,
      starter: race.rules.mode === "starter",
      stalledFor: (tables[index + 1]?.at ?? stop) - at,
    }));
  });
  const counted = looks
    .filter(({ sets, stalledFor }) => sets.length && stalledFor <= LONGEST_LOOK)
    .sort((a, b) => b.stalledFor - a.stalledFor);
  const usual = counted[Math.floor(counted.length / 2)]?.stalledFor ?? 0;
  return counted.filter(({ stalledFor }) => stalledFor > usual).slice(0, STALLS);
}
