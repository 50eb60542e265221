// A Full deck table, by the same rules as attrmatch_shared.engine.

const BEAT = 300;
const SCAN = 700;
const TABLE_SIZE = 12;

const CARDS = Array.from({ length: 81 }, (_, card) => card);
const digit = (card, place) => Math.floor(card / place) % 3;
const partner = (a, b) =>
  [1, 3, 9, 27].reduce((sum, place) => sum + ((6 - digit(a, place) - digit(b, place)) % 3) * place, 0);
const PARTNERS = CARDS.map((a) => Uint8Array.from(CARDS, (b) => partner(a, b)));

export const isSet = ([a, b, c]) => a !== b && PARTNERS[a][b] === c;

const hasSet = (cards) => cards.some((a) => cards.some((b) => a < b && cards.includes(PARTNERS[a][b])));

export function shuffledDeck() {
  const deck = [...CARDS];
  for (let last = deck.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [deck[last], deck[other]] = [deck[other], deck[last]];
  }
  return deck;
}

export class Table {
  constructor(seat, deck, at) {
    this.seat = seat;
    this.deck = deck;
    this.cards = deck.slice(0, TABLE_SIZE);
    this.drawn = TABLE_SIZE;
    this.faceDown = [];
    this.taken = 0;
    this.topUp(at);
  }

  holds(cards) {
    return cards.every((card) => this.cards.includes(card));
  }

  faceUpAt(cards) {
    return Math.max(0, ...this.faceDown.filter(({ card }) => cards.includes(card)).map(({ until }) => until));
  }

  take(cards, at) {
    this.taken++;
    this.faceDown = this.faceDown.filter(({ until }) => until > at);
    if (this.cards.length <= TABLE_SIZE && this.drawn < this.deck.length) {
      for (const card of cards) this.cards[this.cards.indexOf(card)] = this.draw(at + BEAT);
    } else {
      this.cards = this.cards.filter((card) => !cards.includes(card));
    }
    this.topUp(at + BEAT);
  }

  draw(until) {
    const card = this.deck[this.drawn++];
    this.faceDown.push({ card, until });
    return card;
  }

  topUp(at) {
    this.exhausted = !hasSet(this.cards);
    if (this.exhausted && this.drawn < this.deck.length) {
      for (let extra = 0; extra < 3; extra++) this.cards.push(this.draw(at + SCAN));
      this.topUp(at + SCAN);
    }
  }

  view() {
    const { seat, cards, faceDown, taken } = this;
    return { seat, cards, face_down: faceDown, deck: this.deck.length - this.drawn, step: taken };
  }
}
