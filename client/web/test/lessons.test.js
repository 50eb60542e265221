import assert from "node:assert/strict";
import { test } from "node:test";
import { stalls } from "../src/features/learn/lessons";
import { whyNot } from "../src/game/cards/card";

test("the stalls are my longest looks, less any with a break in it", () => {
  const frame = (at, step) => ({ at, board: { step, cards: [step] }, sets: [[0, 1, 2]] });
  const frames = [
    frame(0, 0),
    frame(2000, 1),
    frame(9000, 1),
    frame(32_000, 2),
    frame(35_000, 3),
    frame(935_000, 4),
    frame(936_000, 5),
  ];
  const replay = {
    race: { rules: { mode: "full" }, ended_at: 999_000 },
    runs: [{ seat: 2, gave_up_at: 956_000 }],
    tracks: [
      { seat: 1, frames: [frame(0, 0)] },
      { seat: 2, frames },
    ],
    you: 2,
  };
  assert.deepEqual(
    stalls([replay]).map(({ choices, stalledFor }) => [choices[0], stalledFor]),
    [
      [1, 30_000],
      [5, 20_000],
    ],
  );
});

test("a miss is explained by its values", () => {
  assert.equal(whyNot([0, 13, 17]), "Two are orange and one is blue.");
  assert.equal(whyNot([0, 1, 8]), "Two have circles and one has squares.");
  assert.equal(whyNot([0, 3, 8]), "Two have 1 shape and one has 3.");
  assert.equal(whyNot([60, 61, 8]), "Two are hollow and one is solid.");
});
