// When each card of a board turns up on this screen.
//
// The server says when a card may be seen. Each new board becomes a schedule, with those times
// shifted so that a wait is equally long on any connection. Nothing here reads a clock.

import type { Cards } from "../../engine/cards";
import { BEAT, type BoardView, SCAN } from "../../protocol.gen";

/** How long extra cards take to slide in at the end of a scan. */
export const SLIDE = 220;

interface Flip {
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

export interface Options {
  /** When the opening cards turn up. Null for a round that starts at its first tap. */
  opensAt: number | null;
  /** When this player tapped the third card of these, if they did. */
  tappedAt?(cards: Cards): number | undefined;
  /** Others can change this table under the player's finger. */
  shared?: boolean;
}

type Flips = ReadonlyMap<number, Flip>;

/** The slots as they lay before a set, which stand until its gaps close. */
interface Gaps {
  cards: Cards;
  until: number;
}

interface Plan {
  board: BoardView;
  flips: Flips;
  gaps: Gaps | null;
}

export interface Schedule extends Plan {
  /** When the opening cards turn up. */
  opensAt: number;
  /** The latest time seen with this board. */
  now: number;
}

/** The schedule for this board at this time, given the one that was drawn last. */
export function reschedule(
  was: Schedule | null,
  board: BoardView,
  options: Options,
  time: number,
): Schedule {
  const sameStep = was?.board.step === board.step;
  const { flips, gaps } = sameStep ? was : plan(was, board, options, time);
  // A ping can set the clock's estimate back. A card that is up must not turn down under a finger.
  const now = sameStep ? Math.max(was.now, time) : time;
  return { board, flips, gaps, now, opensAt: options.opensAt ?? 0 };
}

/** Whether the last set replaced the whole table. A card may then lie there before and after. */
export const isSwept = ({ cards, face_down, taken }: BoardView) =>
  taken !== null &&
  cards.length > 0 &&
  cards.every((card) => face_down.some((down) => down.card === card && down.until > taken.at));

/** The times at which the slots change. */
export const moments = ({ flips, gaps, opensAt }: Schedule) => [
  opensAt,
  gaps?.until ?? 0,
  ...[...flips.values()].flatMap(({ until, extra }) =>
    extra ? [until - SCAN, until - SLIDE, until] : [until],
  ),
];

export function dealingOf({ board, flips, gaps, opensAt, now }: Schedule): Dealing {
  const slots = (gaps && now < gaps.until ? gaps : board).cards.flatMap((card): Slot[] => {
    const flip = flips.get(card);
    if (!board.cards.includes(card)) return [{ card, state: "empty" }];
    if (flip?.extra && now < flip.until - SLIDE) return [];
    const waits = now < Math.max(opensAt, flip?.until ?? 0);
    return [{ card, state: !waits ? "up" : flip?.slid ? "inert" : "down" }];
  });
  const scans = [...flips.values()].filter(({ until, extra }) => extra && now >= until - SCAN);
  return { slots, scanning: scans.some(({ until }) => now < until), toppedUp: scans.length > 0 };
}

function plan(
  was: Plan | null,
  board: BoardView,
  { opensAt, tappedAt, shared }: Options,
  now: number,
): Plan {
  const flips = new Map<number, Flip>();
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
    flips.set(card, (earlier && was?.flips.get(card)) || { until: until + shift, extra });
  }

  if (was && shared && tap === undefined) {
    board.cards.forEach((card, slot) => {
      const flip = flips.get(card);
      if (was.board.cards[slot] === card || (flip && flip.until >= now + BEAT)) return;
      flips.set(card, { until: now + BEAT, extra: false, slid: was.board.cards.includes(card) });
    });
  }

  // With no cards to fill them, one's own gaps close on the beat too, not when the server answers.
  const refilled = board.face_down.some(
    ({ card, extra }) => !extra && !was?.board.cards.includes(card),
  );
  if (!was || tap === undefined || shared || refilled) return { board, flips, gaps: null };
  const { cards } = was.gaps && now < was.gaps.until ? was.gaps : was.board;
  return { board, flips, gaps: { cards, until: tap + BEAT } };
}
