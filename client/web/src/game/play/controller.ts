// This player's input in a race: picks, the instant verdict, the cooldown and hints.
// It answers a press optimistically. The server's answer, when it comes, is final.
//
// The server times a move by its arrival, so moves that were held up and arrive together would get
// times that nobody took. While the server is out of reach, only one claim may therefore wait.
// A solo round's table answers in the server's place, at once.

import { batch, signal } from "@preact/signals";
import { type ComponentChild, h } from "preact";
import { type Cards, isSet, sameCards } from "../../engine/cards";
import { offers } from "../../engine/table";
import type { Client } from "../../net/context";
import type { ApiError } from "../../platform/i18n/errors";
import { reasonOf } from "../../platform/i18n/errors";
import { rich, t } from "../../platform/i18n/i18n";
import { type BoardView, COOLDOWN, type Done, FORMATS, type RaceView } from "../../protocol.gen";
import { showToast } from "../../ui/toast";
import { whyNot } from "../cards/card";
import { isSwept } from "../table/dealing";
import { playCue } from "./feedback";
import { noteUnconfirmed } from "./unconfirmed";

export interface Status {
  /** Called while drawing, so that it follows the language. */
  text(): ComponentChild;
  tone?: "good" | "bad";
  /** It is about the connection. */
  waits?: boolean;
}

const HINT_SHAKE = 400;
const NEWS_LASTS = 3000;

export class PlayController {
  readonly picks = signal<Cards>([]);
  /** The three cards that were judged last, until the next pick. */
  private readonly judged = signal<Cards>([]);
  readonly status = signal<Status | null>(null);
  /** While these shake after a miss, the table takes no picks. */
  readonly missed = signal<Cards>([]);
  /** These shake after a hint said that they lead nowhere, and block nothing. */
  readonly rejected = signal<Cards>([]);
  /** Sets that the server has yet to confirm. */
  readonly claims = signal<readonly Cards[]>([]);

  readonly missesInARow = signal(0);
  /** A card has been picked, or a hint asked for, since this screen opened. */
  readonly touched = signal(false);

  private taps: { cards: Cards; at: number }[] = [];
  protected readonly number: number;
  private readonly shared: boolean;
  private readonly unanswered = signal(0);
  private readonly hintPending = signal(false);

  constructor(
    protected readonly client: Client,
    { number, rules }: RaceView,
  ) {
    this.number = number;
    this.shared = FORMATS[rules.format].shared;
    // After a reload, the rest of a cooldown still has to pass.
    const miss = this.client.store.myBoard.peek()?.miss;
    const left = miss ? miss.at + COOLDOWN - this.client.clock.now() : 0;
    if (miss && left > 0) this.coolDown(miss.cards, Math.min(left, COOLDOWN));
  }

  tappedAt = (cards: Cards) => this.taps.findLast((tap) => sameCards(tap.cards, cards))?.at;

  /** What the check bar shows. */
  get checked() {
    return this.judged.value.length ? this.judged.value : this.picks.value;
  }

  /** The cards of the miss that the status line is about. */
  get lastMiss() {
    return this.status.value?.tone === "bad" ? this.judged.value : [];
  }

  private get isWaiting() {
    return this.client.store.race.value?.starts_at === null;
  }

  get hasHints() {
    const { myRun, race } = this.client.store;
    return myRun.value?.terms.hints ?? race.value?.rules.hints;
  }

  /** Why no claim can be made just now, if none can. */
  private get holdUp() {
    if (this.client.session.reachable.value) return "";
    if (this.isWaiting) return t("Waiting for the server. The round has not started.");
    return this.unanswered.value
      ? t("Waiting for the server. Your last move is not counted yet.")
      : "";
  }

  /** What the status line says, if there is more to say than the prompt. */
  get line(): Status | null {
    const hintIsLate = this.hintPending.value && !this.client.session.reachable.value;
    const text = this.holdUp || (hintIsLate && t("The hint comes once the server answers."));
    return text ? { text: () => text, waits: true } : this.status.value;
  }

  /** Say something that is true only of this moment. The prompt comes back after it. */
  announce(news: Status) {
    this.status.value = news;
    setTimeout(() => {
      if (this.status.value !== news) return;
      this.status.value = null;
      this.judged.value = [];
    }, NEWS_LASTS);
  }

  pick = (card: number) =>
    batch(() => {
      const board = this.client.store.myBoard.value;
      const claimed = this.shared && this.claims.value.flat().includes(card);
      if (!board || claimed || this.missed.value.length) return;
      const was = this.picks.value;
      const picks = this.picksAfter(board, card);
      if (this.holdUp && picks.length === 3) return playCue("notice");
      this.begin();
      if (picks.length === 3) return this.judge(board, picks);
      playCue(picks.length > was.length ? "pick" : "unpick");
      this.judged.value = [];
      this.setPicks(picks);
      this.status.value = null;
    });

  protected picksAfter(_board: BoardView, card: number): Cards {
    const was = this.picks.value;
    return was.includes(card) ? was.filter((each) => each !== card) : [...was, card];
  }

  clear = () => {
    if (!this.picks.value.length) return;
    this.setPicks([]);
    this.status.value = null;
  };

  /** Drop the picks whose cards have left the table, and no others. A sweep voids all that was. */
  follow(board: BoardView) {
    const swept = isSwept(board);
    if (swept) {
      this.taps = [];
      this.setClaims([]);
    }
    const kept = this.picks.value.filter((card) => !swept && board.cards.includes(card));
    if (kept.length < this.picks.value.length) this.setPicks(kept);
  }

  hint = async () => {
    if (this.hintPending.value || !this.hasHints) return;
    if (this.client.clock.now() < (this.client.store.myBoard.value?.hint_at ?? 0)) {
      this.announce({
        text: () => t("In a race, a hint comes only after some seconds of looking."),
      });
      return;
    }
    this.begin();
    this.hintPending.value = true;
    const picks = this.picks.value;
    try {
      const { outcome } = await this.client.session.command({
        type: "hint",
        picks,
        race: this.number,
      });
      batch(() => this.hinted(outcome, picks));
    } catch (error) {
      this.status.value = { text: () => reasonOf(error as ApiError) };
    } finally {
      this.hintPending.value = false;
    }
  };

  private hinted(outcome: Done["outcome"], picks: Cards) {
    const say = (text: Status["text"]) => {
      this.status.value = { text };
    };
    playCue("notice");
    this.judged.value = [];
    if (outcome === "wrong_picks") {
      say(() =>
        picks.length > 1
          ? t("Those cards are in no set that is left.")
          : t("That card is in no set that is left."),
      );
      this.setPicks(this.picks.value.filter((card) => !picks.includes(card)));
      this.rejected.value = picks;
      setTimeout(() => {
        this.rejected.value = [];
      }, HINT_SHAKE);
    } else if (outcome === "lit") {
      const two = (this.client.store.myBoard.value?.lit.length ?? 0) + picks.length > 1;
      say(() =>
        two
          ? t("The lit card belongs with the other. Find the third.")
          : t("The lit card is in a set."),
      );
    } else {
      say(() =>
        picks.length
          ? t("Your picks are on track. The last card is yours to find.")
          : t("The last card is yours to find."),
      );
    }
  }

  private begin() {
    this.touched.value = true;
    if (this.isWaiting) this.client.session.command({ type: "begin" }).catch(() => {});
  }

  private setClaims(claims: readonly Cards[]) {
    this.claims.value = claims;
    const { store } = this.client;
    const board = store.myBoard.value;
    if (board && !this.shared && store.room.value)
      noteUnconfirmed(store, claims.filter((cards) => offers(board, cards)).length);
  }

  protected setPicks(cards: Cards) {
    this.picks.value = cards;
    this.sendPicks();
  }

  /** Picks serve only those who watch, so none are sent while nobody does. */
  sendPicks() {
    const { store, session } = this.client;
    if (store.isWatched.peek()) session.sendUnstored({ type: "pick", cards: this.picks.peek() });
  }

  protected judge(board: BoardView, cards: Cards) {
    this.picks.value = [];
    this.judged.value = cards;
    this.missesInARow.value = isSet(cards) ? 0 : this.missesInARow.value + 1;
    if (!isSet(cards)) {
      playCue("miss");
      this.coolDown(cards, COOLDOWN);
    } else if (!offers(board, cards) || this.claims.value.some((each) => sameCards(each, cards))) {
      playCue("notice");
      this.setPicks([]);
      this.announce({ text: () => t("That set has already been found.") });
      return;
    } else {
      this.setClaims([...this.claims.value, cards]);
      this.taps.push({ cards, at: this.client.clock.now() });
      if (this.shared) playCue("pick");
      else this.celebrate();
    }
    this.submit(cards);
  }

  private async submit(cards: Cards) {
    const { session, store } = this.client;
    this.unanswered.value++;
    try {
      this.hear(await session.command({ type: "claim", cards, race: this.number }), cards);
    } catch (error) {
      // The race may have ended, and the status line gone with it.

      if (store.amRacing.value) this.status.value = { text: () => reasonOf(error as ApiError) };
      else if (this.claims.value.includes(cards))
        showToast(t("Your last set reached the server too late to count."));
    }
    this.unanswered.value--;
    this.setClaims(this.claims.value.filter((each) => each !== cards));
  }

  protected hear({ outcome, by }: Done, _claimed: Cards) {
    if (outcome === "set" && this.shared) this.celebrate();
    if (outcome === "repeat") this.announce({ text: () => t("That set has already been found.") });
    if (outcome === "beaten") {
      playCue("notice");
      this.setPicks(this.picks.value);
      const name = () => h("bdi", null, this.client.store.nameOf(by));
      this.announce({
        text: () => rich("{name} got there first. That is not a miss.", { name: name() }),
      });
    }
  }

  protected celebrate() {
    playCue("set");
    this.announce({ text: () => t("That's a set!"), tone: "good" });
  }

  private coolDown(cards: Cards, time: number) {
    this.judged.value = cards;
    this.status.value = {
      text: () => t("Not a set. {reason}", { reason: whyNot(cards) }),
      tone: "bad",
    };
    this.missed.value = cards;
    setTimeout(() => {
      this.missed.value = [];
    }, time);
  }
}
