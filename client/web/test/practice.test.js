import assert from "node:assert/strict";
import { test } from "node:test";
import { isSet } from "../src/engine/cards";
import { refilled } from "../src/game/cards/practice";

const trios = (cards) =>
  cards
    .flatMap((a) => cards.flatMap((b) => cards.map((c) => [a, b, c])))
    .filter(([a, b, c]) => a < b && b < c);

for (const [size, deckSize] of [
  [9, 27],
  [12, 81],
]) {
  test(`a warm-up of ${size} cards always has a set, and replaces only the one taken`, () => {
    let seed = 1;
    const random = () => {
      seed = (seed * 16807) % 2147483647;
      return seed / 2147483647;
    };
    let table = Array.from({ length: size }, (_, card) => card);
    for (let turn = 0; turn < 200; turn++) {
      const taken = trios(table).find(isSet);
      assert.ok(taken);
      const next = refilled(table, taken, deckSize, random);
      assert.equal(new Set(next).size, size);
      table.forEach((card, slot) => {
        if (taken.includes(card)) assert.ok(!table.includes(next[slot]) && next[slot] < deckSize);
        else assert.equal(next[slot], card);
      });
      table = next;
    }
  });
}
