import assert from "node:assert/strict";
import { test } from "node:test";
import { dealingOf, isSwept, reschedule, SLIDE } from "../src/game/table/dealing";
import { BEAT, SCAN } from "../src/protocol.gen";

const OPENING = { step: 0, cards: [0, 1, 2, 3, 4, 5], face_down: [], taken: null };
const down = (cards, until, extra = false) => cards.map((card) => ({ card, until, extra }));
const afterSet = (cards, face_down, at) => ({
  step: 1,
  cards,
  face_down,
  taken: { cards: [0, 1, 2], at },
});

/** A screen that draws boards at given times, as the first letter of each slot's state. */
function screen(options) {
  let schedule = null;
  return (board, now) => {
    schedule = reschedule(schedule, board, { opensAt: 0, ...options }, now);
    return dealingOf(schedule)
      .slots.map(({ state }) => state[0])
      .join("");
  };
}

test("the opening cards turn up at the start, and stay up if the clock is set back", () => {
  const draw = screen({ opensAt: 3000 });
  assert.equal(draw(OPENING, 2999), "dddddd");
  assert.equal(draw(OPENING, 3000), "uuuuuu");
  assert.equal(draw(OPENING, 2900), "uuuuuu");
});

test("the beat runs from the tap, however late the server heard of it", () => {
  const draw = screen({ tappedAt: () => 1000 });
  const board = afterSet([6, 7, 8, 3, 4, 5], down([6, 7, 8], 1100 + BEAT), 1100);
  draw(OPENING, 0);
  assert.equal(draw(board, 999 + BEAT), "ddduuu");
  assert.equal(draw(board, 1000 + BEAT), "uuuuuu");
});

test("gaps that nothing fills close on the beat", () => {
  const draw = screen({ tappedAt: () => 1000 });
  const board = afterSet([3, 4, 5], [], 1000);
  draw(OPENING, 0);
  assert.equal(draw(board, 1050), "eeeuuu");
  assert.equal(draw(board, 1000 + BEAT), "uuu");
});

test("extra cards slide in at the end of a scan", () => {
  const draw = screen();
  const board = { ...OPENING, face_down: down([3, 4, 5], SCAN, true) };
  assert.equal(draw(board, 0), "uuu");
  assert.equal(draw(board, SCAN - SLIDE), "uuuddd");
  assert.equal(draw(board, SCAN), "uuuuuu");
});

test("on a shared table, slots that a rival changed take no tap for a whole beat", () => {
  const draw = screen({ shared: true });
  const board = afterSet([5, 6, 7, 3, 4], down([6, 7], 1000 + BEAT), 1000);
  draw(OPENING, 0);
  assert.equal(draw(board, 5000), "idduu");
  assert.equal(draw(board, 4999 + BEAT), "idduu");
  assert.equal(draw(board, 5000 + BEAT), "uuuuu");
});

test("a fresh deck is down for a beat, even a card that lay there before", () => {
  const draw = screen({ tappedAt: () => 1000 });
  const cards = [0, 9, 8, 3, 7, 6];
  const board = afterSet(cards, down(cards, 1000 + BEAT), 1000);
  draw(OPENING, 0);
  assert.equal(draw(board, 1050), "dddddd");
  assert.equal(draw(board, 1000 + BEAT), "uuuuuu");
  assert.ok(isSwept(board));
  assert.ok(!isSwept({ ...board, face_down: [...down([0, 9, 8], 1300), ...down([3, 7, 6], 900)] }));
});
