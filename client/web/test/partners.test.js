import assert from "node:assert/strict";
import { test } from "node:test";
import { offerOn } from "../src/game/partners/board";
import { deedsOf } from "../src/game/partners/words";
import { sidesOf } from "../src/game/track/sides";

const times = [5000, 6000, 9000, 14000];
const run = (seat, took, helped, more) => ({
  seat,
  side: 1,
  times,
  time: 14000,
  status: "finished",
  standing: [-100, 14000],
  terms: {},
  part: { took, helped },
  ...more,
});

test("each partner is told something true, and the smallest part chooses first", () => {
  const side = [
    run(1, [5000, 6000, 14000], 1),
    run(2, [9000], 3),
    run(3, [], 1),
    run(4, [], 0, { terms: { start: 1 } }),
    run(5, [], 0, { part: null }),
  ];
  assert.deepEqual(Object.fromEntries(deedsOf(side)), {
    1: "Tapped the very last card",
    2: "Had a part in every set",
    3: "Spotted cards for the others",
    4: "Joined in along the way",
    5: "",
  });
});

test("the pair to complete is an awaited partner's, and never that of one who has gone", () => {
  const partners = [1, 2, 3, 4].map((seat) => ({ seat, picks: [seat, 9], active: seat !== 2 }));
  const offer = (...awaited) => offerOn({ seat: 1, side: { partners, awaited } }).seat;
  assert.deepEqual([offer(), offer(4)], [3, 4]);
});

test("a side keeps its first seat and its finish, whoever gave up or was absent", () => {
  const stopped = { status: "gave_up", time: null, standing: [-80, 14000] };
  const runs = [
    run(1, [], 0, { absent: true }),
    run(2, [], 0, stopped),
    run(4, [], 0),
    run(3, [], 0, { ...stopped, side: 2 }),
  ];
  assert.deepEqual(
    sidesOf(runs).map(({ seat, time }) => [seat, time]),
    [
      [2, 14000],
      [3, null],
    ],
  );
});
