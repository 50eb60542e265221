// The rules of a game at one screen: whose turn it is, and who has to wait. The cards are those of
// a solo run. Times are milliseconds of play, which stand still in a pause.

import { type Cards, isSet } from "../../engine/cards";
import { claim, giveUp, hint, newRun, type Run, start } from "../../engine/run";
import { faceUpAt } from "../../engine/table";
import { BEAT, COOLDOWN } from "../../protocol.gen";

/** To pick three cards in. A head start doubles it. */
export const TURN = 6000;
/** How long a failed turn leaves the table to the others. It ends, since they may be stuck. */
export const SIT_OUT = 8000;
/** Against each other, from new cards or a hint until the next hint. */
export const HINT_WAIT = 10_000;

export const ACTIONS = ["press", "pick", "hint", "end"] as const;

/** What was done, by which person or to which card, and when. */
export type Action = readonly [kind: (typeof ACTIONS)[number], which: number, at: number];

export interface Turn {
  who: number;
  from: number;
  until: number;
  picks: Cards;
}

export interface Find {
  who: number;
  cards: Cards;
  took: number;
}

export interface News {
  kind: "set" | "miss" | "repeat" | "late" | "hint";
  who: number;
  cards: Cards;
  at: number;
}

/** A person is their index in `leads`. */
export interface Game {
  together: boolean;
  /** Each person's head start on new cards. */
  leads: readonly number[];
  run: Run;
  /** When the latest cards are all up. */
  dealtAt: number;
  hintAt: number;
  turn: Turn | null;
  /** Who pressed during this turn, and gets the next if it fails. */
  line: readonly number[];
  /** Whose turn has failed. They wait for the others, but only until `outUntil`. */
  out: readonly number[];
  outUntil: number;
  finds: readonly Find[];
  /** Who has ever had a turn fail. */
  slipped: readonly number[];
  news: News | null;
}

export function newGame(deal: string, together: boolean, leads: readonly number[]): Game {
  const run = start(newRun(deal), BEAT, true);
  return { together, leads, finds: [], slipped: [], news: null, ...dealt(run, BEAT, together) };
}

/** New cards put everyone back in the game. */
function dealt(run: Run, earliest: number, together: boolean) {
  const dealtAt = Math.max(earliest, faceUpAt(run.table, run.table.cards));
  const hintAt = dealtAt + hintWait(together);
  return { run, dealtAt, hintAt, turn: null, line: [], out: [], outUntil: 0 };
}

const hintWait = (together: boolean) => (together ? 0 : HINT_WAIT);

/** The last three cards are always a set, which would go to the quickest hand without a look. */
export const hasFreeSet = ({ together, run: { table } }: Game) =>
  !together && table.cards.length === 3;

export const isOver = (game: Game) => game.run.status !== "racing" || hasFreeSet(game);

/** When this person's button works. Nobody waits for the head start of someone who sits out. */
export function opensAt({ leads, out, outUntil, turn, dealtAt }: Game, who: number): number {
  if (out.includes(who)) return turn ? Infinity : outUntil;
  const wait = Math.max(...leads.filter((_, each) => !out.includes(each))) - (leads[who] ?? 0);
  return wait && dealtAt + wait;
}

/** The game once the turns and waits that have run out by `now` have ended. */
export function asOf(game: Game, now: number): Game {
  const { turn, out, outUntil } = game;
  if (!turn) return out.length && now >= outUntil ? { ...game, out: [] } : game;
  if (now < turn.until) return game;
  return asOf(failed(game, { kind: "late", who: turn.who, cards: [], at: turn.until }), now);
}

/** The game after an action, or null if that does nothing. */
export function act(was: Game, [kind, which, at]: Action): Game | null {
  const game = asOf(was, at);
  if (isOver(game)) return null;
  if (kind === "press") return pressed(game, which, at);
  if (kind === "pick") return picked(game, which, at);
  if (kind === "end") return { ...game, turn: null, run: giveUp(game.run, at) };
  if (game.turn || at < game.hintAt) return null;
  const [, run] = hint(game.run, [], at);
  const news = { kind, who: 0, cards: [], at };
  return { ...game, run, news, hintAt: at + hintWait(game.together) };
}

function pressed(game: Game, who: number, at: number): Game | null {
  const { turn, line, news } = game;
  if (!(who in game.leads) || at < opensAt(game, who)) return null;
  if (turn) return [turn.who, ...line].includes(who) ? null : { ...game, line: [...line, who] };
  const cooledAt = news?.kind === "miss" ? news.at + COOLDOWN : 0;
  return withTurn(game, who, Math.max(at, game.dealtAt, cooledAt));
}

function withTurn(game: Game, who: number, from: number): Game {
  const until = from + (game.leads[who] ? 2 * TURN : TURN);
  return { ...game, turn: { who, from, until, picks: [] } };
}

function picked(game: Game, card: number, at: number): Game | null {
  const { turn } = game;
  if (!turn || at < turn.from || !game.run.table.cards.includes(card)) return null;
  const { who, picks } = turn;
  const cards = picks.includes(card) ? picks.filter((each) => each !== card) : [...picks, card];
  if (cards.length < 3) return { ...game, turn: { ...turn, picks: cards } };
  if (!isSet(cards)) return failed(game, { kind: "miss", who, cards, at });

  const [outcome, run] = claim(game.run, cards, at);
  // A Puzzle's set that was found before is no miss, and the turn goes on.
  if (outcome !== "set")
    return { ...game, turn: { ...turn, picks: [] }, news: { kind: "repeat", who, cards, at } };
  return {
    ...game,
    ...dealt(run, at + BEAT, game.together),
    finds: [...game.finds, { who, cards, took: at - game.dealtAt }],
    news: { kind: "set", who, cards, at },
  };
}

/** Once everyone has failed, all come back but the latest. So someone can always press. */
function failed(game: Game, news: News): Game {
  const { who } = news;
  const out = game.out.length + 1 < game.leads.length ? [...game.out, who] : [who];
  const slipped = [...new Set([...game.slipped, who])];
  const [next, ...line] = game.line;
  const after = { ...game, turn: null, line, out, outUntil: news.at + SIT_OUT, slipped, news };
  // The pause keeps a late finger from picking in the next person's turn.
  return next === undefined ? after : withTurn(after, next, news.at + COOLDOWN);
}
