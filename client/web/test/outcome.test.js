import assert from "node:assert/strict";
import { test } from "node:test";
import { endingOf, tieBreak, winnersOf } from "../src/game/review/outcome";
import { leadChanges } from "../src/game/review/standings";
import { placeOf, seconds } from "../src/platform/i18n/words";

const run = (place, times, more) => ({
  seat: place,
  place,
  times,
  scores: times.map((_, index) => index + 1),
  sets: times.length,
  time: null,
  misses: 0,
  hints: 0,
  terms: { target: null },
  ...more,
});

test("nobody wins without a set or a rival, and a removed racer never leads", () => {
  assert.deepEqual(winnersOf([run(1, []), run(1, [])]), []);
  assert.deepEqual(winnersOf([run(1, [5])]), []);
  assert.deepEqual(winnersOf([run(1, [5]), run(null, [], { absent: true })]), []);
  const leads = leadChanges([run(1, [9]), run(2, [1, 2], { removed: true })]);
  assert.deepEqual(leads, [{ seat: 1, time: 9, sets: 1 }]);
});

test("a tie-break is the server's, with as many digits as it takes to see it", () => {
  const why = (tiebreak, place = 2) => tieBreak(run(1, [4010], { tiebreak }), run(place, [4050]));
  assert.equal(why(null), "");
  assert.equal(why("sooner", 1), "");
  assert.equal(why("sooner"), "reaching 1 set first, at 0:04.010 against 0:04.050");
  assert.equal(why("misses"), "fewer misses");
  assert.equal(why("hints"), "fewer hints");
});

test("a long time is given in larger units", () => {
  const said = [4200, 125_000, 12_000_000, 446_391_900].map((time) => seconds(time));
  assert.equal(said.join("|").replaceAll("\u00a0", " "), "4.2 s|2 min 5 s|3 h 20 min|5 days 3 h");
});

test("history says where an attempt ranks, or that it does not", () => {
  const rules = { format: "own" };
  const attempt = { rules, kind: "challenge", place: 22, racers: 28, sets: 6 };
  assert.equal(placeOf(attempt), "22nd of 28 in the ranking");
  assert.equal(placeOf({ ...attempt, unranked: true }), "for fun, not ranked");
  assert.equal(placeOf({ rules, kind: "hosted", place: 1, racers: 2, sets: 0 }), "no winner");
});

test("time runs out for people, and not for bots that were played out at once", () => {
  const race = { end_reason: "time", rules: { seconds: 0 } };
  const runs = [run(1, [5], { status: "finished" }), run(2, [], { status: "racing" })];
  const ending = (kind) => endingOf(race, runs, new Map([[2, { kind }]]));
  assert.equal(ending("human"), "Time ran out for the rest.");
  assert.equal(ending("bot"), "");
});
