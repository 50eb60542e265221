// A partner's input. Their picks are commands, since the credit for a set rests on them, and a tap
// can complete someone else's two. The server says whether a set was theirs to take.

import { type Cards, isSet, sameCards } from "../../engine/cards";
import { offers } from "../../engine/table";
import type { Client } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import type { BoardView, Done, RaceView } from "../../protocol.gen";
import { PlayController } from "../play/controller";
import { playCue } from "../play/feedback";
import { offerOn, onlyPoints } from "./board";
import { creditLine, leaveLine } from "./words";

/** A seat remembers only so many answers. Further picks are sent as one, when there is room. */
const MOST_IN_FLIGHT = 3;

export class PartnerController extends PlayController {
  private inFlight = 0;
  /** There was a tap that the server has yet to be sent. */
  private hasNews = false;
  /** What to hold again if the last claim has to be left to a partner. */
  private fallback: Cards = [];
  private step?: number;

  constructor(client: Client, race: RaceView) {
    super(client, race);
    this.picks.value = this.storedPicks();
  }

  /** Until one has two picks of one's own, the check bar helps to complete a partner's two. */
  override get checked() {
    const board = this.client.store.myBoard.value;
    const offer = board && offerOn(board);
    const own = super.checked;
    return offer && own.length < 2 ? [...new Set([...offer.picks, ...own])] : own;
  }

  private storedPicks() {
    const { myBoard, mySeat } = this.client.store;
    return myBoard.peek()?.side?.partners.find(({ seat }) => seat === mySeat.peek())?.picks ?? [];
  }

  protected override picksAfter(board: BoardView, card: number): Cards {
    const was = this.picks.value;
    this.hasNews = true;
    if (onlyPoints(board, this.client.clock.now())) return was.includes(card) ? [] : [card];
    this.fallback = was.length === 2 || was.includes(card) ? was : [...was, card];
    const completed = board.side?.partners
      .filter(({ seat, picks }) => seat !== board.seat && picks.length === 2)
      .map(({ picks }) => [...picks, card])
      .find((cards) => new Set(cards).size === 3 && isSet(cards) && offers(board, cards));
    return completed ?? super.picksAfter(board, card);
  }

  protected override judge(board: BoardView, cards: Cards) {
    const kept = isSet(cards) ? this.picks.value.filter((card) => !cards.includes(card)) : [];
    this.hasNews = false;
    super.judge(board, cards);
    this.picks.value = kept;
  }

  override sendPicks() {
    const cards = this.picks.peek();
    this.hasNews ||= this.inFlight > 0 || !sameCards(cards, this.storedPicks());
    if (!this.hasNews || this.inFlight >= MOST_IN_FLIGHT) return;
    this.hasNews = false;
    this.inFlight++;
    this.client.session
      .command({ type: "select", cards, race: this.number })
      // A refusal means that the table or the race has moved on, as the screen will show.
      .then(
        ({ outcome }) => outcome === "shared" && this.celebrate(),
        () => undefined,
      )
      .then(() => {
        this.inFlight--;
        if (this.hasNews && this.client.store.amRacing.peek()) this.sendPicks();
      });
  }

  override follow(board: BoardView) {
    const isNews = this.step !== undefined && board.step > this.step;
    this.step = board.step;
    if (isNews) {
      // A Puzzle's cards stay on the table.
      const used = board.side?.credited.includes(board.seat) ? (board.taken?.cards ?? []) : [];
      this.picks.value = this.picks.value.filter((card) => !used.includes(card));
      playCue("set");
      if (!this.missed.peek().length) this.celebrate();
    }
    super.follow(board);
  }

  protected override hear(done: Done, claimed: Cards) {
    const { outcome } = done;
    if (outcome === "shared") this.celebrate();
    if (outcome !== "needs_partner" && outcome !== "not_your_turn")
      return super.hear(done, claimed);
    const { myBoard, seats } = this.client.store;
    const { cards = [], side } = myBoard.peek() ?? {};
    const found = () => [t("You found one!"), " ", leaveLine(side?.awaited ?? [], seats.value)];
    const held = [...new Set([...this.fallback, ...this.picks.value])];
    const most = outcome === "needs_partner" ? 2 : 1;
    playCue("notice");
    this.setPicks(held.filter((card) => cards.includes(card)).slice(-most));
    this.announce(
      outcome === "needs_partner"
        ? { text: found, tone: "good" }
        : { text: () => t("It is someone else's turn. That is not a miss.") },
    );
  }

  protected override celebrate() {
    const { myBoard, seats } = this.client.store;
    const board = myBoard.peek();
    if (!board) return;
    // The news covers the line that would say so.
    const isNext = board.side?.turn === board.seat && board.side.partners.length > 1;
    const text = () => [
      creditLine(board, seats.value, board.seat),
      isNext && ` ${t("It is your turn. Find a set.")}`,
    ];
    this.announce({ text, tone: "good" });
  }
}
