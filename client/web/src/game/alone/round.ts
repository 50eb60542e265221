// A solo round as this browser holds it: its deal, its moves, and a clock that can stand still.

import { ascending, holds } from "../../engine/cards";
import { modeOf } from "../../engine/codes";
import type { Clue } from "../../engine/hints";
import { giveUp, newRun, play, type Run, start } from "../../engine/run";
import { openSets } from "../../engine/table";
import { randomId } from "../../net/identity";
import type { ApiError } from "../../platform/i18n/errors";
import { steadyTime } from "../../platform/steadyTime";
import { MODES, type Round, type Rules, type SoloRound } from "../../protocol.gen";

/** `started_at` is 0 until it is begun, and it is stored only from then on. */
export interface HeldRound extends SoloRound {
  /** Which game it is a round of. See `slotOf`. */
  slot: string;
  /** When its clock showed `time`, by `steadyTime`. */
  at: number;
  /** The tab that last played on it. */
  tab?: string;
  clue?: Clue | null;
  /** It was paused by going to another screen. */
  left?: boolean;
  over?: boolean;
  /** What the server made of it. */
  counted?: Round;
  refusal?: ApiError;
}

/** A mode, a deal or a day. Each time limit has a round of its own. */
export function slotOf(seconds: number, mode: string, day?: string | null, deal?: string) {
  const game = day ? `day ${day}` : deal ? `deal ${deal}` : mode;
  return seconds ? `${game} ${seconds}` : game;
}

export const newRound = (
  slot: string,
  deal: string,
  seconds = 0,
  day: string | null = null,
  id = randomId(),
): HeldRound => ({
  id,
  slot,
  deal,
  seconds,
  day,
  started_at: 0,
  time: 0,
  at: 0,
  moves: [],
  pauses: 0,
  paused: false,
  face_down: !!day,
  seen: false,
  late: false,
});

export const rulesOf = ({ deal, seconds }: SoloRound): Rules => ({
  mode: modeOf(deal),
  format: "own",
  goal: 0,
  hints: true,
  seconds,
});

/** Starter shows none, unless it has a time limit. */
export const hasClock = ({ deal, seconds }: SoloRound) => MODES[modeOf(deal)].timed || !!seconds;

export const isRunning = (round: HeldRound) => !!round.started_at && !round.paused && !round.over;

/** Whether it was opened by a date or a code, and so may have been met elsewhere. */
export const isOfKnownDeal = ({ slot }: HeldRound) => /^(day|deal) /.test(slot);

export const limitOf = ({ seconds }: SoloRound) => seconds * 1000 || Infinity;

/** What its clock shows. That is below 0 while cards that lay face down are turning. */
export const elapsed = (round: HeldRound) =>
  Math.min(
    round.time + (isRunning(round) ? Math.max(0, steadyTime() - round.at) : 0),
    limitOf(round),
  );

/** With its clock read now. A move that was held through a wait may lie just ahead of that. */
export const timed = (round: HeldRound): HeldRound => ({
  ...round,
  time: Math.max(elapsed(round), round.moves.at(-1)?.at ?? 0),
  at: steadyTime(),
});

export const paused = (round: HeldRound): HeldRound => ({
  ...timed(round),
  paused: true,
  pauses: round.pauses + 1,
});

/** The engine's run, on the round's own clock. */
export function runOf(round: HeldRound): Run {
  const laid = newRun(round.deal, round.seconds);
  if (!round.started_at) return laid;
  const run = round.moves.reduce(play, start(laid, 0, round.face_down));
  // A round that comes from another device has only the cards that were lit.
  const last = run.moves.findLast(({ kind }) => kind !== "miss");
  const lit = last?.kind === "hint" ? last.cards : [];
  const target = lit.length > 0 && openSets(run.table).find((cards) => holds(cards, lit));
  const clue = target ? { target: ascending(target), lit, builtOn: [], assured: [] } : null;
  return { ...run, clue: round.clue ?? clue };
}

export const after = (round: HeldRound, { moves, clue, status }: Run): HeldRound => ({
  ...timed({ ...round, moves }),
  clue,
  ...(status !== "racing" && { over: true, paused: false, time: moves.at(-1)?.at ?? 0 }),
});

/** Given up at the last moment that anyone was known to be playing it. */
export const abandoned = (round: HeldRound) =>
  after(round, giveUp(runOf(round), Math.min(round.time, limitOf(round) - 1)));

export const isSolved = ({ over, moves, seconds }: HeldRound) =>
  !!over && !seconds && moves.at(-1)?.kind === "set";

/** Grows with every move, pause and resumption. */
export const howFar = (round: SoloRound) => round.moves.length + 2 * round.pauses - +round.paused;
