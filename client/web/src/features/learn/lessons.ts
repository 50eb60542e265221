// What a lesson asks: a question, or a table from one of the player's own rounds.

import { LONGEST_LOOK } from "../../courses.gen";
import { type Cards, findSets, isSet } from "../../engine/cards";
import type { Replay } from "../../protocol.gen";
import type { Question } from "./examiners";

export interface Lesson {
  id: string;
  /** Cards of the set that are laid out already: two, or none. */
  given: Cards;
  choices: Cards;
  /** The sets that solve it. */
  sets: readonly Cards[];
  starter: boolean;
  /** From before a reload, or on another device. */
  misses?: number;
  /** For a table from one of the player's own rounds, how long it took them. */
  stalledFor?: number;
}

export function lessonOf({ id, given, choices, mode, misses }: Question): Lesson | undefined {
  if (!choices.length) return;
  const sets = given.length
    ? choices.map((card) => [...given, card]).filter(isSet)
    : findSets(choices);
  return { id, given, choices, sets, starter: mode === "starter", misses };
}

const STALLS = 3;

/** The tables of these rounds at which their reader looked longest, the longest first. */
export function stalls(replays: readonly Replay[]): Lesson[] {
  const looks = replays.flatMap(({ race, runs, tracks, you }) => {
    const frames = tracks.find(({ seat }) => seat === you)?.frames ?? [];
    const tables = frames.filter(
      ({ board }, index) => board.step !== frames[index - 1]?.board.step,
    );
    const stop = runs.find(({ seat }) => seat === you)?.gave_up_at ?? race.ended_at ?? 0;
    return tables.map(({ at, board, sets }, index) => ({
      id: `${race.replay} ${index}`,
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
