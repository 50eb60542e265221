// This player's input in a race: picks, the instant verdict, the cooldown and hints.
// It answers a press optimistically. The server's answer, when it comes, is final.

import { batch, signal } from "@preact/signals";
import { type Cards, compare, failingFeatures, type Likeness, sameCards } from "../cards/card";
import type { ApiError } from "../lib/errors";
import { listOf } from "../lib/format";
import { type BoardView, COOLDOWN, type Done, FORMATS, type RaceView } from "../protocol.gen";
import type { Client } from "../state/context";
import { playCue } from "./feedback";

export interface Status {
  text: string;
  tone?: "good" | "bad";
}

const PROMPTS = ["Pick three cards.", "Pick two more cards.", "Pick one more card."];
const HINT_SHAKE = 400;

function whyNot(verdict: Likeness[]): string {
  const failing = failingFeatures(verdict);
  const verb = failing.length > 1 ? "each have" : "has";
  return `Not a set: ${listOf(failing)} ${verb} two alike and one different.`;
}

export const offers = (board: BoardView, cards: Cards) =>
  cards.every((card) => board.cards.includes(card)) &&
  !board.found.some((found) => sameCards(found, cards));

export class PlayController {
  readonly picks = signal<Cards>([]);
  readonly verdict = signal<Likeness[] | null>(null);
  readonly status = signal<Status | null>(null);
  /** While these shake after a miss, the table takes no picks. */
  readonly missed = signal<Cards>([]);
  /** These shake after a hint said that they lead nowhere, and block nothing. */
  readonly rejected = signal<Cards>([]);
  /** Sets that the server has yet to confirm. */
  readonly claims = signal<readonly Cards[]>([]);

  private readonly taps: { cards: Cards; at: number }[] = [];
  private readonly number: number;
  private readonly shared: boolean;
  private begun: boolean;
  private hintPending = false;

  constructor(
    private readonly client: Client,
    { number, rules, starts_at }: RaceView,
  ) {
    this.number = number;
    this.shared = FORMATS[rules.format].shared;
    this.begun = starts_at !== null;
    // After a reload, the rest of a cooldown still has to pass.
    const miss = this.client.store.myBoard.peek()?.miss;
    const left = miss ? miss.at + COOLDOWN - this.client.clock.now() : 0;
    if (miss && left > 0) this.coolDown(miss.cards, Math.min(left, COOLDOWN));
  }

  tappedAt = (cards: Cards) => this.taps.findLast((tap) => sameCards(tap.cards, cards))?.at;

  pick = (card: number) =>
    batch(() => {
      const board = this.client.store.myBoard.value;
      const claimed = this.shared && this.claims.value.flat().includes(card);
      if (!board || claimed || this.missed.value.length) return;
      this.begin();
      const was = this.picks.value;
      const picks = was.includes(card) ? was.filter((each) => each !== card) : [...was, card];
      if (picks.length === 3) return this.judge(board, picks);
      playCue(picks.length > was.length ? "pick" : "unpick");
      this.verdict.value = null;
      this.setPicks(picks);
      this.status.value = { text: PROMPTS[picks.length] ?? "" };
    });

  clear = () => {
    if (!this.picks.value.length) return;
    this.setPicks([]);
    this.status.value = null;
  };

  /** Drop the picks whose cards have left the table, and no others. */
  keepOnly(cards: Cards) {
    const kept = this.picks.value.filter((card) => cards.includes(card));
    if (kept.length < this.picks.value.length) this.setPicks(kept);
  }

  hint = async () => {
    if (this.hintPending || !this.client.store.race.value?.rules.hints) return;
    if (this.client.clock.now() < (this.client.store.myBoard.value?.hint_at ?? 0)) {
      this.status.value = { text: "In a race, a hint comes only after some seconds of looking." };
      return;
    }
    this.begin();
    this.hintPending = true;
    const picks = this.picks.value;
    try {
      const { outcome } = await this.client.session.command({
        type: "hint",
        picks,
        race: this.number,
      });
      batch(() => this.hinted(outcome, picks));
    } catch (error) {
      this.status.value = { text: (error as ApiError).reason };
    } finally {
      this.hintPending = false;
    }
  };

  private hinted(outcome: Done["outcome"], picks: Cards) {
    const say = (text: string) => {
      this.status.value = { text };
    };
    playCue("notice");
    this.verdict.value = null;
    if (outcome === "wrong_picks") {
      say(`${picks.length > 1 ? "Those cards are" : "That card is"} in no set that is left.`);
      this.setPicks(this.picks.value.filter((card) => !picks.includes(card)));
      this.rejected.value = picks;
      setTimeout(() => {
        this.rejected.value = [];
      }, HINT_SHAKE);
    } else if (outcome === "lit") {
      const two = (this.client.store.myBoard.value?.lit.length ?? 0) + picks.length > 1;
      say(
        two ? "The lit card belongs with the other. Find the third." : "The lit card is in a set.",
      );
    } else {
      say(`${picks.length ? "Your picks are on track. " : ""}The last card is yours to find.`);
    }
  }

  private begin() {
    if (!this.begun) this.client.session.command({ type: "begin" }).catch(() => undefined);
    this.begun = true;
  }

  private setPicks(cards: Cards) {
    this.picks.value = cards;
    this.sendPicks();
  }

  /** Picks serve only those who watch, so none are sent while nobody does. */
  sendPicks() {
    const { store, session } = this.client;
    if (store.isWatched.peek()) session.sendUnstored({ type: "pick", cards: this.picks.peek() });
  }

  private judge(board: BoardView, cards: Cards) {
    const verdict = compare(cards);
    this.picks.value = [];
    this.verdict.value = verdict;
    if (verdict.includes("mixed")) {
      playCue("miss");
      this.coolDown(cards, COOLDOWN);
    } else if (!offers(board, cards) || this.claims.value.some((each) => sameCards(each, cards))) {
      playCue("notice");
      this.setPicks([]);
      this.status.value = { text: "That set has already been found." };
      return;
    } else {
      this.claims.value = [...this.claims.value, cards];
      this.taps.push({ cards, at: this.client.clock.now() });
      if (this.shared) playCue("pick");
      else this.celebrate();
    }
    this.submit(cards);
  }

  private async submit(cards: Cards) {
    try {
      const { outcome, by } = await this.client.session.command({
        type: "claim",
        cards,
        race: this.number,
      });
      if (outcome === "set" && this.shared) this.celebrate();
      if (outcome === "repeat") this.status.value = { text: "That set has already been found." };
      if (outcome === "beaten") {
        playCue("notice");
        this.setPicks(this.picks.value);
        this.status.value = {
          text: `${this.client.store.nameOf(by)} got there first. That is not a miss.`,
        };
      }
    } catch (error) {
      this.status.value = { text: (error as ApiError).reason };
    }
    this.claims.value = this.claims.value.filter((each) => each !== cards);
  }

  private celebrate() {
    playCue("set");
    this.status.value = { text: "That's a set!", tone: "good" };
  }

  private coolDown(cards: Cards, time: number) {
    this.verdict.value = compare(cards);
    this.status.value = { text: whyNot(this.verdict.value), tone: "bad" };
    this.missed.value = cards;
    setTimeout(() => {
      this.missed.value = [];
    }, time);
  }
}
