import assert from "node:assert/strict";
import { test } from "node:test";
import { drill, ladder, seeded, stalls } from "../src/features/learn/lessons";
import { compare, isSet, whyNot } from "../src/game/cards/card";
import { setsAmong } from "../src/game/cards/practice";

const differences = ({ sets }) => compare(sets[0]).filter((each) => each === "different").length;

function assertOneAnswer({ given, choices, sets }) {
  assert.equal(new Set([...given, ...choices]).size, given.length + choices.length);
  const answers = given.length
    ? choices.map((card) => [...given, card]).filter(isSet)
    : setsAmong(choices);
  assert.deepEqual(
    answers.map((set) => [...set].sort()),
    sets.map((set) => [...set].sort()),
  );
}

test("the ladder climbs from one difference to four, and then to finding a set", () => {
  const lessons = ladder();
  lessons.forEach(assertOneAnswer);
  assert.deepEqual(
    lessons.filter(({ given }) => given.length).map(differences),
    [1, 1, 2, 2, 3, 3, 4],
  );
  assert.deepEqual(
    lessons.slice(-2).map(({ choices }) => choices.length),
    [4, 6],
  );
  assert.deepEqual(ladder(), lessons);
  const numbers = lessons.slice(0, 7).map(({ sets }) => sets[0][2] % 3);
  assert.equal(new Set(numbers).size, 3, "no one number is always the answer");
});

test("a drill holds only its own kind of set", () => {
  const random = seeded(12345);
  for (let turn = 0; turn < 210; turn++) {
    const [kind, starter] = [1 + (turn % 4), turn % 4 < 3 && turn % 3 === 0];
    for (const lesson of drill(kind, starter, random)) {
      assertOneAnswer(lesson);
      assert.equal(differences(lesson), kind);
      assert.ok(
        lesson.choices.length >= 3 && lesson.choices.every((card) => card < (starter ? 27 : 81)),
      );
    }
  }
});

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
