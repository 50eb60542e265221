import assert from "node:assert/strict";
import { test } from "node:test";
import { leadChanges, ranked, runsAt } from "../src/game/review/standings";

// Seat 2 finishes with fewer sets than seat 1 has taken, as can happen on a whole deal.
const RUNS = [
  { seat: 1, times: [10, 30, 40], scores: [1, 2, 3], standing: [-3, 40], time: null, place: null },
  { seat: 2, times: [20, 50], scores: [1, 9], standing: [-9, 50], time: 50, place: null },
].map((run) => ({ ...run, terms: { start: 0 } }));
const seats = (runs) => runs.map(({ seat }) => seat);

test("the server's key sorts the standings, and its scores sort a past moment", () => {
  assert.deepEqual(seats(ranked(RUNS)), [2, 1]);
  assert.deepEqual(seats(ranked(runsAt(RUNS, 49))), [1, 2]);
  assert.deepEqual(seats(ranked(runsAt(RUNS, 50))), [2, 1]);
});

test("a latecomer is in a replay from the moment that they came", () => {
  const runs = [RUNS[0], { ...RUNS[1], terms: { start: 15 } }];
  assert.deepEqual([seats(runsAt(runs, 14)), seats(runsAt(runs, 15))], [[1], [1, 2]]);
});

test("drawing level does not take the lead", () => {
  assert.deepEqual(leadChanges(RUNS), [
    { seat: 1, time: 10, sets: 1 },
    { seat: 2, time: 50, sets: 2 },
  ]);
});
