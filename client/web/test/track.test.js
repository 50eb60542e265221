import assert from "node:assert/strict";
import { test } from "node:test";
import { comment, openCommentary, PAUSE } from "../src/game/track/commentary";
import { courseOf, huddle } from "../src/game/track/course";
import { inLanes } from "../src/game/track/lanes";

const FIRST_TO_5 = { mode: "full", format: "own", goal: 5 };
const TIMED = { ...FIRST_TO_5, goal: 0, seconds: 60 };

function run(seat, sets, { target, time = null } = {}) {
  const progress = (1000 * sets) / (target ?? 5);
  const status = time === null ? "racing" : "finished";
  return { seat, sets, progress, time, status, standing: [-progress], terms: { target } };
}

const field = (racers, each = (seat) => run(seat, 0)) =>
  Array.from({ length: racers }, (_, index) => each(index + 1));
const seats = (runs) => runs.map(({ seat }) => seat);

/** Returns a function that gives a seat its next set, and says what is called then. */
function race(order, rules = FIRST_TO_5) {
  let [commentary, now] = [openCommentary(order), 0];
  return (seat, after = PAUSE) => {
    now += after;
    const next = ({ sets, terms: { target } }) => {
      const finishes = !rules.seconds && sets + 1 === (target ?? rules.goal);
      return run(seat, sets + 1, { target, time: finishes ? now : null });
    };
    const runs = commentary.order.map((each) => (each.seat === seat ? next(each) : each));
    runs.sort((a, b) => b.progress - a.progress);
    commentary = comment(commentary, runs, rules, now);
    const { call, calledAt } = commentary;
    return call && (calledAt === now ? Object.values(call).join(" ").trim() : "as before");
  };
}

test("a race of two is called from the first set to a close finish", () => {
  const take = race(field(2));
  assert.deepEqual(
    [1, 2, 2, 1, 1, 1, 2, 2, 1].map((seat) => take(seat)),
    [
      "leads 1",
      "as before",
      "leads 2",
      "level 1 2",
      "leads 1",
      "one_left 1",
      "as before",
      "one_left 2",
      "finishes 1 1",
    ],
  );
  assert.equal(take(2, 400), "close_finish 1 2 400");
});

test("a wide finish is not close, and the last is given no place", () => {
  const take = race([run(1, 4), run(2, 4)]);
  take(1);
  assert.equal(take(2), "finishes 2");
});

test("evened out, shares of targets are compared", () => {
  const take = race([run(1, 3, { target: 6 }), run(2, 1, { target: 4 })]);
  assert.equal(take(2), "level 2 1");
  assert.equal(take(2), "one_left 2");
});

test("against the clock nobody is one set from a line", () => {
  const take = race([run(1, 3, { target: 5 }), run(2, 0, { target: 2 })], TIMED);
  assert.equal(take(1), null);
});

test("within the pause only greater news is called, and an untrue call is dropped", () => {
  const take = race([run(1, 2), run(2, 1), run(3, 1)]);
  assert.equal(take(3), "level 3 1");
  assert.equal(take(3, 100), "leads 3");
  assert.equal(take(2, 100), "as before");

  const quick = race(field(2), TIMED);
  assert.equal(quick(1), "leads 1");
  quick(2, 100);
  assert.equal(quick(2, 100), null);
});

test("a small room hears of every overtake, and a large one of its leaders' only", () => {
  const room = (racers) =>
    race(
      field(racers, (seat) => run(seat, seat < 4 ? 9 : 1)),
      TIMED,
    );
  assert.equal(room(8)(8), "overtakes 8 4");
  const take = room(28);
  assert.equal(take(27), "overtakes 27 4");
  assert.equal(take(28), "as before"); // It passed the sixth, who is not named.

  const finishers = field(27, (seat) => run(seat, 5, { time: -seat }));
  assert.equal(race([...finishers, run(28, 4)])(28), null);
});

test("a shared table's end is no dead heat, and a replay wound back says nothing", () => {
  const [before, after] = [null, 9].map((time) => [run(1, 4, { time }), run(2, 1, { time })]);
  const shared = { ...FIRST_TO_5, format: "one", goal: 0 };
  assert.equal(comment(openCommentary(before), after, shared, 0).call, null);
  const wound = [run(2, 1), run(1, 0)];
  assert.equal(comment(openCommentary(before), wound, FIRST_TO_5, 0).call, null);
});

test("lanes go to the pinned and the leaders, and finishers leave room for the rest", () => {
  const finishedUpTo = (last) => (seat) => run(seat, 1, { time: seat <= last ? seat : null });
  assert.deepEqual(seats(inLanes(field(28), 4, [28])), [1, 2, 3, 28]);
  assert.deepEqual(seats(inLanes(field(8, finishedUpTo(5)), 4)), [1, 2, 6, 7]);
  assert.deepEqual(seats(inLanes(field(28, finishedUpTo(9)), 4)), [1, 2, 10, 11]);
  assert.deepEqual(seats(inLanes(field(28, finishedUpTo(26)), 4)), [1, 2, 3, 4]);
  const over = field(8, (seat) => ({ ...finishedUpTo(5)(seat), place: seat }));
  assert.deepEqual(seats(inLanes(over, 4)), [1, 2, 3, 4]);
  assert.deepEqual(seats(inLanes(field(9), 8)), [1, 2, 3, 4, 5]);
});

test("against the clock the course grows ahead of the leader, and targets can be passed", () => {
  const at = (sets) => courseOf([run(1, sets)], TIMED).at(run(1, sets));
  assert.deepEqual([4, 7, 8, 9].map(at), [4 / 8, 7 / 8, 8 / 12, 9 / 12]);
  const [child, parent] = [run(1, 3, { target: 2 }), run(2, 6, { target: 6 })];
  const course = courseOf([child, parent], { ...TIMED, evened: true });
  assert.equal(course.at(parent), course.line);
  assert.ok(course.line < course.at(child) && course.at(child) < 1);
});

test("a huddle hides nobody, stays on the track, and trails its point", () => {
  const spots = huddle([...Array(9).fill(0), ...Array(9).fill(0.8)]);
  assert.equal(new Set(spots.map(({ at }) => at)).size, 18);
  assert.ok(spots.every(({ at }) => at >= 0 && at <= 0.8));
});
