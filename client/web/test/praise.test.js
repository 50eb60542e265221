import assert from "node:assert/strict";
import { test } from "node:test";
import { rowsOf, stepsOf } from "../src/features/match/order";
import { recordsOf } from "../src/features/solo/records";
import { isClose } from "../src/game/review/outcome";
import { improvementOf, praiseOf } from "../src/game/review/praise";

const RULES = { mode: "full", format: "own", goal: 5, seconds: 0 };
const TIMED = { ...RULES, goal: 0, seconds: 60 };

/** Runs in order of place, each from the seconds of its sets. */
const race = (...racers) =>
  racers.map(({ at, target = null, start = 0, team = null, timed, ...more }, index) => {
    const times = at.map((second) => second * 1000);
    const distance = target ?? 5;
    const time = !timed && at.length === distance ? times.at(-1) : null;
    return {
      seat: index + 1,
      place: index + 1,
      status: time ? "finished" : "racing",
      sets: at.length,
      times,
      time,
      scores: at.map((_, set) => (set + 1) / distance),
      progress: Math.floor((1000 * at.length) / distance),
      misses: 1,
      terms: { target, start, team },
      ...more,
    };
  });
const WINNER = { at: [2, 4, 6, 8, 10] };

/** What the last of these racers is told. */
function told(racers, { rules = RULES, ...more } = {}) {
  const runs = race(...racers);
  return praiseOf({ mine: runs.at(-1), runs, rules, ...more }).replaceAll("\u00a0", " ");
}

test("each racer is told the rarest thing that is true of their race", () => {
  const cases = [
    [{ at: [3, 5, 7, 9, 10.4] }, "You were only 0.4 s behind."],
    [{ at: [3, 6, 9, 12] }, "You were one set from the line."],
    [{ at: [3, 6, 9, 12, 15, 18], target: 9 }, "You found the most sets: 6."],
    [{ at: [7, 8.5] }, "You had the fastest find of the race: 1.5 s."],
    [{ at: [7, 9], misses: 0 }, "You found 2 sets without a miss."],
    [{ at: [3, 6, 9, 12, 15] }, "You made it to the line in 0:15.0."],
    [{ at: [7, 10] }, "You found 2 sets, the quickest in 3.0 s."],
    [{ at: [27], start: 20_000 }, "You found a set in 7.0 s."],
  ];
  for (const [racer, words] of cases) assert.equal(told([WINNER, racer]), words);
  const slowStarter = { at: [5, 6, 7, 8, 9] };
  assert.equal(told([slowStarter, { at: [4, 20] }]), "You found the first set of the race.");
  assert.equal(told([{ at: [1, 9, 10, 11, 12] }, { at: [4, 8] }]), "You were in the lead at 0:08.");
});

test("the clock has no line to be short of, but a target can be reached", () => {
  const leader = { ...WINNER, target: 2, timed: true };
  const at = (...at) => told([leader, { at, target: 3, timed: true }], { rules: TIMED });
  assert.equal(at(9, 19), "You found 2 sets, the quickest in 9.0 s.");
  assert.equal(at(9, 19, 29), "You reached your target of 3 sets.");
});

test("on One table a find is timed from anyone's last set", () => {
  const rules = { ...RULES, format: "one" };
  assert.match(told([WINNER, { at: [7.5] }], { rules }), /^You found a set in 1.5 s/u);
});

test("a match adds a team's win and a rise, but a tie between teams is no win", () => {
  const teams = (...places) =>
    places.map((place, index) => ({ team: 2 - index, place, points: 5 }));
  const racers = [WINNER, { at: [9], team: 2 }];
  assert.equal(told(racers, { teams: teams(1, 2) }), "Your team won this round.");
  assert.equal(told(racers, { teams: teams(1, 1) }), "You found a set in 9.0 s.");
  const inMatch = (match) => told(racers, { match });
  const standing = (was, place) => ({ standings: [{ seat: 2, was, place }] });
  assert.equal(inMatch(standing(9, 6)), "You moved up 3 places in the match.");
  assert.equal(inMatch(standing(6, 9)), "You found a set in 9.0 s.");
});

test("someone with no set is given no figure, and no credit for what they did not do", () => {
  const words = [{ misses: 0 }, { misses: 3 }, { start: 9 }].map((more) =>
    told([WINNER, { at: [], ...more }]),
  );
  assert.equal(new Set(words).size, 3);
  for (const each of words) assert.doesNotMatch(each, /\d|without a miss|fastest|line/);
});

test("a finish is close by its margin, or by one set where all stopped together", () => {
  const close = (second, first = WINNER) => isClose(race(first, second));
  assert.equal(close({ at: [3, 5, 7, 9, 11.9] }), true);
  assert.equal(close({ at: [3, 5, 7, 9, 12.1] }), false);
  assert.equal(close({ at: [3, 5, 7, 30] }), false);
  assert.equal(close({ at: [3, 5, 7, 9], status: "gave_up" }), false);
  const timed = { ...WINNER, timed: true };
  assert.equal(close({ at: [3, 5, 7, 30] }, timed), true);
  assert.equal(close({ at: [3, 5, 7] }, timed), false);
});

const round = (replay, more) => ({ replay, rules: RULES, sets: 5, time: 20_000, ...more });

test("an improvement is over the last round of the same kind", () => {
  const starter = round("b", { rules: { ...RULES, mode: "starter" }, time: 5000 });
  const history = [round("later"), round("a"), starter, round("c", { time: 25_000 }), round("d")];
  assert.match(improvementOf("a", history), /4.0.s a set, down from 5.0.s/u);
  for (const replay of ["later", "c", "d", "unknown"])
    assert.equal(improvementOf(replay, history), "");
  const timed = [7, 5, 5].map((sets, index) => round(`${index}`, { rules: TIMED, sets }));
  assert.equal(improvementOf("0", timed), "You found 2 sets more than last time.");
  assert.equal(improvementOf("1", timed), "");
});

test("only a best of the round's own kind, and a day that adds to a streak, is a triumph", () => {
  const stats = {
    bests: [{ mode: "full", time: 9000, replay: "fast" }],
    timed_bests: [{ mode: "full", seconds: 60, sets: 12, replay: "many" }],
    streak: 3,
    streakDays: ["2027-01-31", "2027-01-30", "2027-01-29"],
    recent: [],
  };
  const triumphs = (...args) => recordsOf(round(...args), stats, true).triumphs;
  assert.deepEqual(triumphs("fast"), ["A new best time!"]);
  assert.deepEqual(triumphs("many", { rules: TIMED }), ["A new best against the clock!"]);
  assert.deepEqual(recordsOf(round("few", { rules: TIMED }), stats, true), {
    triumphs: [],
    notes: ["Your best is 12 sets."],
  });
  assert.deepEqual(triumphs("x", { day: "2027-01-31" }), ["Daily streak: 3 days!"]);
  assert.deepEqual(triumphs("x", { day: "2027-01-31", time: null }), []);
  assert.deepEqual(triumphs("x", { day: "2020-01-01" }), []);
  assert.deepEqual(triumphs("x", { day: "2027-01-30" }), []);
  assert.deepEqual(recordsOf(round("fast"), stats, false).triumphs, []);
});

const standings = (places, points = (place) => 20 - place) =>
  places.map((place, index) => ({ seat: index + 1, place, points: points(place) }));
const seats = (rows) => rows.map(({ seat }) => seat);

test("the podium has at most three steps, and those tied may share one", () => {
  const steps = (...args) => stepsOf(standings(...args)).map(seats);
  assert.deepEqual(steps([1, 2]), [[1], [2]]);
  assert.deepEqual(steps([1, 1, 3, 4]), [[1], [2], [3]]);
  assert.deepEqual(steps([1, 2, 3, 3, 5]), [[1], [2], [3, 4]]);
  assert.deepEqual(
    steps([1, 2, 2, 2], (place) => 2 - place),
    [[1]],
  );
});

test("a large room's standings name its leaders and the reader", () => {
  const field = (size) => standings(Array.from({ length: size }, (_, index) => index + 1));
  assert.equal(rowsOf(field(8), 5).length, 8);
  assert.deepEqual(seats(rowsOf(field(12), 5, 12)), [1, 2, 3, 4, 5, 12]);
  assert.deepEqual(seats(rowsOf(field(12), 10)), [1, 2, 3, 4, 5, 6]);
});
