import assert from "node:assert/strict";
import { test } from "node:test";
import { COURSES } from "../src/courses.gen";
import { compare } from "../src/engine/cards";
import { nameOf, questionAt } from "../src/features/learn/questions";

/** All that a question teaches: how each three of its cards compare, feature by feature. */
function shapeOf(given, choices) {
  const cards = [...given, ...choices];
  const trios = cards.flatMap((a, i) =>
    cards.slice(i + 1).flatMap((b, j) => cards.slice(i + j + 2).map((c) => [a, b, c])),
  );
  const withGiven = (trio) => trio.filter((card) => given.includes(card)).length;
  return trios.map((trio) => `${withGiven(trio)} ${compare(trio)}`).sort();
}

test("every question is one of the engine's, with other values", () => {
  for (const course of Object.values(COURSES))
    for (const [index, patterns] of course.patterns.entries()) {
      const seen = new Set();
      for (let turn = 1; turn <= 12; turn++) {
        const seed = (turn * 2654435761) % 2 ** 32;
        const { given, choices, mode } = questionAt(course, index, seed);
        const [theirGiven, theirChoices, theirMode] = patterns[seed % patterns.length];
        assert.equal(mode, theirMode);
        assert.deepEqual(shapeOf(given, choices), shapeOf(theirGiven, theirChoices));
        assert.ok(Math.max(...given, ...choices) < (mode === "starter" ? 27 : 81));
        seen.add(`${given} ${choices}`);
      }
      assert.ok(seen.size > 2 * patterns.length);
    }
});

test("a drill that needs fill has Full deck's cards", () => {
  assert.equal(nameOf({ feature: "fill", mode: "starter" }), "drill fill full");
  assert.equal(nameOf({ differences: 4, mode: "starter" }), "drill 4 full");
  assert.equal(nameOf({ differences: 3, mode: "starter" }), "drill 3 starter");
});
