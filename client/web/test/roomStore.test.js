import assert from "node:assert/strict";
import { test } from "node:test";
import { createClock } from "../src/net/clock";
import { createRoomStore, isSeen } from "../src/net/roomStore";
import { entered, run, seat, snapshot } from "./support";

function storeAfter(...events) {
  const store = createRoomStore();
  for (const event of [entered(1), ...events]) store.apply(event);
  return store;
}

test("an update changes only what it names", () => {
  const update = { type: "update", runs: [run(2, { sets: 3 })], seats: [seat(3)], gone: [2] };
  const store = storeAfter(snapshot(), update);
  assert.deepEqual([...store.seats.value.keys()], [1, 3]);
  assert.deepEqual([store.myRun.value.sets, store.runs.value.get(2).sets], [0, 3]);
  assert.deepEqual([store.nameOf(3), store.nameOf(2)], ["Racer 3", "Someone"]);
  assert.ok(store.amHost.value && store.amRacing.value);
});

test("boards outlast a reconnect, but not their race", () => {
  const store = storeAfter(snapshot(), { type: "board", board: { seat: 1 } }, snapshot());
  assert.ok(store.myBoard.value);
  store.apply({ type: "update", race: { number: 2 } });
  assert.deepEqual([store.myBoard.value, store.myRun.value], [undefined, undefined]);
});

test("tables are withheld until the server shows some or starts afresh", () => {
  const withheld = { type: "showing", seats: [], withheld: true };
  assert.ok(storeAfter(snapshot(), withheld).withheld.value);
  for (const next of [{ type: "showing", seats: [2] }, snapshot()])
    assert.ok(!storeAfter(snapshot(), withheld, next).withheld.value);
});

test("the clock runs behind for as long as the race is shown late", (t) => {
  t.mock.method(performance, "now", () => 0);
  const store = storeAfter(snapshot());
  const clock = createClock(store.lateBy);
  store.apply({ type: "update", race: { number: 1, late_by: 10_000 } });
  clock.addSample(0, 50_000);
  assert.equal(clock.now(), 40_000);
  store.clear();
  assert.equal(clock.now(), 50_000);
});

const finished = [run(1), run(2, { status: "finished" })];
const AUDIENCES = [
  ["two racers", false, {}],
  ["a spectator", true, { room: { watching: 1 } }],
  ["a spectator of progress only", false, { room: { watching: 1, spectators: "progress" } }],
  ["a finisher", true, { runs: finished }],
  ["a late arrival", true, { runs: [run(1)] }],
  [
    "an absent finisher",
    false,
    { runs: finished, seats: [seat(1), seat(2, { presence: "away" })] },
  ],
  ["a finished bot", false, { runs: finished, seats: [seat(1), seat(2, { kind: "bot" })] }],
  ["a solo round", false, { room: { kind: "solo" }, runs: finished }],
  ["a challenge", false, { room: { kind: "challenge" }, runs: finished }],
];
for (const [audience, watched, view] of AUDIENCES) {
  test(`with ${audience}, picks are ${watched ? "seen" : "unseen"}`, () => {
    assert.equal(storeAfter(snapshot(view)).isWatched.value, watched);
  });
}

test("a private run counts as a racer, and one that drops out of the lead is forgotten", () => {
  const store = storeAfter(snapshot({ race: { racers: [1, 2, 3] } }));
  const seen = () => [...store.runs.value.values()].filter(isSeen).map(({ seat }) => seat);
  assert.deepEqual([seen(), store.runs.value.size], [[1, 2], 3]);
  store.apply({ type: "update", runs: [run(3, { sets: 1 })], hidden: [2] });
  assert.deepEqual([seen(), store.runs.value.size], [[1, 3], 3]);
});
