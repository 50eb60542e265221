// A solo run as an immutable value, which is plain JSON. Nothing here reads a clock: times are
// whole milliseconds from 0 up, on any one clock.
//
// `claim`, `hint` and `giveUp` judge as the server does, and `play` trusts a move that they made.
// A move that comes during a beat, a scan or a cooldown counts from the end of that wait.

import {
  BEAT,
  type BoardView,
  COOLDOWN,
  MAX_HINTS,
  MAX_MISSES,
  MAX_SETS,
  MODES,
} from "../protocol.gen";
import { ascending, type Cards, holds, isSet } from "./cards";
import { modeOf } from "./codes";
import { deckOf } from "./deals";
import { type Clue, giveHint, type HintOutcome } from "./hints";
import { faceUpAt, offers, openSets, openTable, type Table, takeSet } from "./table";

export interface Move {
  kind: "set" | "miss" | "hint" | "gave_up";
  at: number;
  /** In ascending order. A hint's are those that are lit after it, in the order lit. */
  cards: Cards;
}

export interface Run {
  deal: string;
  /** Against the clock: most sets in this many seconds. Otherwise 0. */
  seconds: number;
  /** Null while the clock waits for the first tap. */
  startsAt: number | null;
  table: Table;
  /** How many decks it has used up. */
  lap: number;
  moves: readonly Move[];
  /** Of each set, counted from the start. */
  times: readonly number[];
  misses: number;
  hints: number;
  /** A run against the clock stays `racing` when its time is up: see `endsAt`. */
  status: "racing" | "finished" | "gave_up";
  /** The next claim counts no earlier. */
  readyAt: number;
  clue: Clue | null;
}

/** Why a move was not made. Each is the key of the server's refusal. */
export type Refusal =
  | "not_racing"
  | "time_ran_out"
  | "not_three_cards"
  | "cards_not_on_table"
  | "picks_not_on_table"
  | "too_many_misses"
  | "too_many_hints";

/** Its table lies face up, with any extra cards. */
export const newRun = (deal: string, seconds = 0): Run => ({
  deal,
  seconds,
  startsAt: null,
  table: { ...openTable(modeOf(deal), deckOf(deal), 0), faceDown: [] },
  lap: 0,
  moves: [],
  times: [],
  misses: 0,
  hints: 0,
  status: "racing",
  readyAt: 0,
  clue: null,
});

/** Start the clock, unless it runs. A table that lay face down has its opening scan only now. */
export function start(run: Run, at: number, layFaceDown = false): Run {
  if (run.startsAt !== null) return run;
  const { cards, deck } = run.table;
  const table = layFaceDown ? openTable(modeOf(run.deal), [...cards, ...deck], at) : run.table;
  return { ...run, table, startsAt: at, readyAt: at };
}

/** The last moment at which a move counts. */
export const endsAt = ({ seconds, startsAt }: Run) =>
  seconds && startsAt !== null ? startsAt + seconds * 1000 : Infinity;

/** The run after a move that has been judged. A hint's move does not hold its `clue`. */
export function play(was: Run, move: Move): Run {
  const { kind, at } = move;
  const readyAt = Math.max(was.readyAt, kind === "miss" ? at + COOLDOWN : at);
  const run = { ...was, moves: [...was.moves, move], readyAt };
  if (kind === "miss") return { ...run, misses: run.misses + 1 };
  if (kind === "hint") return { ...run, hints: run.hints + 1 };
  if (kind === "gave_up") return { ...run, status: kind, clue: null };

  const mode = modeOf(run.deal);
  const times = [...run.times, at - (run.startsAt ?? 0)];
  let { lap } = run;
  let table = takeSet(mode, run.table, move.cards, at);
  if (run.seconds && MODES[mode].clock && table.exhausted && times.length < MAX_SETS) {
    const until = at + BEAT;
    const fresh = openTable(mode, deckOf(run.deal, ++lap), until);
    const faceDown = fresh.cards.map(
      (card) => fresh.faceDown.find((down) => down.card === card) ?? { card, until, extra: false },
    );
    table = { ...fresh, faceDown };
  }
  const status = table.exhausted || times.length >= MAX_SETS ? "finished" : "racing";
  return { ...run, table, lap, times, status, clue: null };
}

/** Three cards were tapped. The first move starts the clock. */
export function claim(
  was: Run,
  tapped: Cards,
  now: number,
): ["set" | "miss" | "repeat" | Refusal, Run] {
  const run = start(was, now);
  const cards = ascending(tapped);
  const at = Math.max(now, run.readyAt, faceUpAt(run.table, cards));
  if (run.status !== "racing") return ["not_racing", was];
  if (cards.length !== 3 || new Set(cards).size !== 3) return ["not_three_cards", was];
  if (run.misses >= MAX_MISSES) return ["too_many_misses", was];
  if (at > endsAt(run)) return ["time_ran_out", was];
  if (!holds(run.table.cards, cards)) return ["cards_not_on_table", was];
  if (!offers(run.table, cards)) return ["repeat", run];
  const kind = isSet(cards) ? "set" : "miss";
  return [kind, play(run, { kind, at, cards })];
}

export function hint(was: Run, picks: Cards, now: number): [HintOutcome | Refusal, Run] {
  const run = start(was, now);
  const at = Math.max(now, run.readyAt, faceUpAt(run.table, run.table.cards));
  if (run.status !== "racing") return ["not_racing", was];
  if (!holds(run.table.cards, picks)) return ["picks_not_on_table", was];
  if (run.hints >= MAX_HINTS) return ["too_many_hints", was];
  if (at > endsAt(run)) return ["time_ran_out", was];
  const [outcome, clue] = giveHint(run.table, run.clue, picks);
  if (outcome === "nothing_new") return [outcome, run];
  return [outcome, { ...play(run, { kind: "hint", at, cards: clue?.lit ?? [] }), clue }];
}

/** It changes nothing once the run is over. */
export function giveUp(was: Run, now: number): Run {
  const run = start(was, now);
  if (run.status !== "racing" || now >= endsAt(run)) return was;
  const at = Math.max(now, run.startsAt ?? 0, run.moves.at(-1)?.at ?? 0);
  return play(run, { kind: "gave_up", at, cards: [] });
}

/** The table as the server sends one, which the screens draw. A run cut short is shown a set. */
export function boardOf({ table, moves, times, clue, status }: Run, timeIsUp = false): BoardView {
  const seat = 1;
  const trio = (move?: Move) => (move ? { seat, cards: move.cards, at: move.at } : null);
  const last = moves.at(-1);
  return {
    seat,
    cards: table.cards,
    face_down: table.faceDown,
    deck: table.deck.length,
    step: times.length,
    found: table.found,
    taken: trio(moves.findLast(({ kind }) => kind === "set")),
    miss: last?.kind === "miss" ? trio(last) : null,
    lit: clue?.lit ?? [],
    picks: [],
    plan: null,
    reveal: ((timeIsUp || status === "gave_up") && openSets(table)[0]) || [],
    hint_at: null,
  };
}
