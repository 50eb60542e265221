import assert from "node:assert/strict";
import { test } from "node:test";
import { isSet } from "../src/engine/cards";
import { dealCode } from "../src/engine/codes";
import { openSets } from "../src/engine/table";
import { feats } from "../src/features/onescreen/feats";
import {
  act,
  asOf,
  HINT_WAIT,
  isOver,
  newGame,
  opensAt,
  SIT_OUT,
  TURN,
} from "../src/features/onescreen/game";
import { COOLDOWN } from "../src/protocol.gen";

const FULL = "FJTR-CJQT-TQ2C";
const PUZZLE = "PV9K-QMX2-W82W";

function sit(leads, { deal = FULL, together = false } = {}) {
  const it = {
    game: newGame(deal, together, leads),
    do(kind, which = 0) {
      const next = act(it.game, [kind, which, it.now]);
      it.game = next ?? it.game;
      return !!next;
    },
    wait(time) {
      it.now += time;
      it.game = asOf(it.game, it.now);
    },
    pick(cards) {
      it.wait(Math.max(0, it.game.turn.from - it.now));
      for (const card of cards) it.do("pick", card);
    },
    take(who, cards = openSets(it.game.run.table)[0]) {
      assert.ok(it.do("press", who));
      it.pick(cards);
    },
    miss(who) {
      const [a, b, ...rest] = it.game.run.table.cards;
      it.take(who, [a, b, rest.find((c) => !isSet([a, b, c]))]);
    },
    free: () => [...leads.keys()].filter((who) => opensAt(it.game, who) <= it.now),
  };
  it.now = it.game.dealtAt;
  return it;
}

test("cards take picks only in a turn, which a mashed button does not lengthen", () => {
  const table = sit([0, 0]);
  assert.ok(!table.do("pick", table.game.run.table.cards[0]));
  table.do("press", 0);
  table.wait(TURN - 1);
  assert.ok(!table.do("press", 0));
  table.wait(1);
  assert.deepEqual([table.game.turn, table.game.news.kind, table.free()], [null, "late", [1]]);
});

test("a miss hands the table to the other, but not for ever", () => {
  const table = sit([0, 0]);
  table.miss(0);
  table.wait(SIT_OUT - 1);
  assert.deepEqual(table.free(), [1]);
  table.wait(1);
  assert.deepEqual(table.free(), [0, 1]);
});

test("each has a turn before anyone's second, and then all but the latest come back", () => {
  const table = sit([0, 0, 0, 0]);
  for (const who of [0, 1, 2]) {
    table.miss(who);
    table.wait(SIT_OUT - 1);
  }
  assert.deepEqual(table.free(), [3]);
  table.miss(3);
  assert.deepEqual(table.free(), [0, 1, 2]);
  table.take(1);
  assert.deepEqual(table.free(), [0, 1, 2, 3]);
});

test("a press during a turn is next if that fails, and is forgotten if it does not", () => {
  const table = sit([0, 0, 0]);
  for (const who of [1, 0, 2, 0]) table.do("press", who);
  table.wait(TURN);
  assert.deepEqual([table.game.turn.who, table.game.turn.from], [0, table.now + COOLDOWN]);
  assert.ok(!table.do("pick", table.game.run.table.cards[0]));
  table.pick(openSets(table.game.run.table)[0]);
  assert.deepEqual([table.game.finds[0].who, table.game.turn, table.game.line], [0, null, []]);
});

test("a head start holds the others back on all new cards, unless its owner has missed", () => {
  const table = sit([0, 20_000]);
  table.wait(19_999);
  assert.deepEqual(table.free(), [1]);
  table.wait(1);
  table.take(0);
  table.wait(1000);
  assert.deepEqual(table.free(), [1]);
  table.do("press", 1);
  table.wait(2 * TURN - 1);
  assert.equal(table.game.turn.who, 1);
  table.wait(1);
  assert.deepEqual(table.free(), [0]);
});

test("however people press and miss, someone can always play", () => {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  for (let game = 0; game < 100; game++) {
    const table = sit(Array.from({ length: 2 + random(3) }, () => 5000 * random(3)));
    for (let step = 0; step < 200; step++) {
      table.wait(random(1500));
      if (random(2)) table.do("press", random(5));
      else table.do("pick", table.game.run.table.cards[random(12)]);
      assert.ok(table.game.turn || table.free().length);
    }
  }
});

test("rivals wait for a hint, and get none within a turn", () => {
  const table = sit([0, 0]);
  assert.ok(!table.do("hint"));
  table.wait(HINT_WAIT);
  table.do("press", 0);
  assert.ok(!table.do("hint"));
  table.wait(TURN);
  assert.ok(table.do("hint"));
  assert.equal(table.game.run.clue.lit.length, 1);
  assert.ok(sit([0, 0], { together: true }).do("hint"));
});

test("a Puzzle's set that is picked again costs no turn", () => {
  const table = sit([0, 0], { deal: PUZZLE });
  table.take(0);
  table.take(1, table.game.finds[0].cards);
  assert.deepEqual([table.game.finds.length, table.game.turn.who], [1, 1]);
});

test("the last three cards are played together, and count for no rival", () => {
  const setsTaken = (together, bits) => {
    const table = sit([0, 0], { deal: dealCode("starter", BigInt(bits)), together });
    while (!isOver(table.game)) table.take(0);
    assert.ok(!table.do("press", 1));
    return table.game.finds.length;
  };
  const bits = [...Array(50).keys()].find((each) => setsTaken(true, each) === 9);
  assert.equal(setsTaken(false, bits), 8);
});

test("everyone is told something true, with no set too", () => {
  const table = sit([0, 0, 0, 0], { together: true });
  table.miss(2);
  for (const who of [1, 0, 0, 0]) table.take(who);
  assert.deepEqual(feats(table.game), [
    "Found 3 sets in a row",
    "Found the first set",
    "Dared to try",
    "Joined in the search",
  ]);
});
