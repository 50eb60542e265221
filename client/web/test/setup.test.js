import assert from "node:assert/strict";
import { test } from "node:test";
import { changed } from "../src/features/room/lobby/setup";

const SETUP = {
  mode: "full",
  format: "own",
  evened: false,
  line: { format: "own", goal: 15, seconds: 0 },
  rounds: 0,
  teams: 3,
  deal: { mode: "full", code: "F7K2" },
  targets: null,
  sides: [[2, 3]],
};

test("a change sets aside what cannot go with it, and going back restores that", () => {
  for (const [start, change, dropped] of [
    [SETUP, { mode: "starter" }, ["line", "deal"]],
    [SETUP, { format: "same" }, ["line"]],
    [SETUP, { rounds: "knockout" }, ["teams", "sides"]],
    [SETUP, { teams: 2 }, ["sides"]],
    [{ ...SETUP, format: "one", teams: 0, sides: null }, { evened: true }, ["format"]],
  ]) {
    const { next, aside } = changed(start, {}, change);
    assert.deepEqual(Object.keys(aside), dropped);
    const [name] = Object.keys(change);
    assert.deepEqual(changed(next, aside, { [name]: start[name] }), { next: start, aside: {} });
  }
});

test("a setting that is chosen anew forgets what was set aside", () => {
  const { next, aside } = changed(SETUP, {}, { format: "same" });
  const line = { format: "same", goal: 5, seconds: 0 };
  assert.deepEqual(changed(next, aside, { line }).aside, {});
});
