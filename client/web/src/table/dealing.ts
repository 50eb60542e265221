// When each card of a board turns up on this screen.

import { useRef } from "preact/hooks";
import type { Cards } from "../cards/card";
import { serverNow } from "../net/clock";
import { useNowUntil } from "../net/hooks";
import { BEAT, type BoardView, SCAN } from "../protocol.gen";

/** How long extra cards take to slide in at the end of a scan. */
export const SLIDE = 220;

interface Turn {
  until: number;
  extra: boolean;
  /** A card that only changed places stays in view, and merely takes no tap. */
  slid?: boolean;
}

export interface Slot {
  card: number;
  /** `inert` is seen but takes no tap. `empty` is a set's gap, not yet filled or closed. */
  state: "up" | "down" | "inert" | "empty";
}

export interface Dealing {
  slots: Slot[];
  scanning: boolean;
  /** Extra cards lie on the table since the last set, or are about to. */
  toppedUp: boolean;
}

interface Options {
  /** When the opening cards turn up. Null for a round that starts at its first tap. */
  opensAt: number | null;
  /** When this player tapped the third card of these, if they did. */
  tappedAt?(cards: Cards): number | undefined;
  /** Others can change this table under the player's finger. */
  shared?: boolean;
}

type Turns = ReadonlyMap<number, Turn>;

/** The slots as they lay before a set, which stand until its gaps close. */
interface Gaps {
  cards: Cards;
  until: number;
}

interface Plan {
  board: BoardView;
  turns: Turns;
  gaps: Gaps | null;
}

export function useDealing(board: BoardView, options: Options): Dealing {
  const last = useRef<Plan | null>(null);
  const was = last.current;
  const { turns, gaps } = was?.board.step === board.step ? was : plan(was, board, options);
  last.current = { board, turns, gaps };

  const opensAt = options.opensAt ?? 0;
  const now = useNowUntil(() => [
    opensAt,
    gaps?.until ?? 0,
    ...[...turns.values()].flatMap(({ until, extra }) =>
      extra ? [until - SCAN, until - SLIDE, until] : [until],
    ),
  ]);
  const slots = (gaps && now < gaps.until ? gaps : board).cards.flatMap((card): Slot[] => {
    const turn = turns.get(card);
    if (!board.cards.includes(card)) return [{ card, state: "empty" }];
    if (turn?.extra && now < turn.until - SLIDE) return [];
    const waits = now < Math.max(opensAt, turn?.until ?? 0);
    return [{ card, state: !waits ? "up" : turn?.slid ? "inert" : "down" }];
  });
  const scans = [...turns.values()].filter(({ until, extra }) => extra && now >= until - SCAN);
  return { slots, scanning: scans.some(({ until }) => now < until), toppedUp: scans.length > 0 };
}

function plan(was: Plan | null, board: BoardView, { opensAt, tappedAt, shared }: Options): Plan {
  const now = serverNow();
  const turns = new Map<number, Turn>();
  const taken = was && board.step === was.board.step + 1 ? board.taken : null;
  const tap = taken ? tappedAt?.(taken.cards) : undefined;
  const fresh = board.face_down.filter(({ extra }) => !extra).map(({ until }) => until);

  let shift = opensAt === null && board.step === 0 ? now : 0;
  if (taken && tap !== undefined) {
    // Counting from the tap makes the beat the same length on any connection.
    shift = tap - taken.at;
  } else if (taken) {
    // Someone else's set gets a whole beat from when this screen learned of it.
    shift = Math.max(0, now + BEAT - Math.max(taken.at + BEAT, ...fresh));
  }
  for (const { card, until, extra } of board.face_down) {
    const earlier = was?.board.face_down.some((down) => down.card === card && down.until === until);
    turns.set(card, (earlier && was?.turns.get(card)) || { until: until + shift, extra });
  }

  if (was && shared && tap === undefined) {
    board.cards.forEach((card, slot) => {
      const turn = turns.get(card);
      if (was.board.cards[slot] === card || (turn && turn.until >= now + BEAT)) return;
      turns.set(card, { until: now + BEAT, extra: false, slid: was.board.cards.includes(card) });
    });
  }

  // With no cards to fill them, one's own gaps close on the beat too, not when the news comes.
  const refilled = board.face_down.some(
    ({ card, extra }) => !extra && !was?.board.cards.includes(card),
  );
  if (!was || tap === undefined || shared || refilled) return { board, turns, gaps: null };
  const { cards } = was.gaps && now < was.gaps.until ? was.gaps : was.board;
  return { board, turns, gaps: { cards, until: tap + BEAT } };
}
