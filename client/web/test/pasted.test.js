import assert from "node:assert/strict";
import { test } from "node:test";
import { readPasted } from "../src/platform/routing/pasted";
import { matchRoute } from "../src/platform/routing/routes";

const SITE = "https://days.example:8000";
const DEAL = "F7QX-2345-CDFG";
const ID = "2345789CDFGHJKMNPQRT";
const LINKS = {
  "/r/K7QXM": ["room", "K7QXM"],
  "/w/k7qxm": ["watch", "k7qxm"],
  [`/d/${DEAL}`]: ["deal", DEAL],
  "/daily/2026-01-05": ["day", "2026-01-05"],
  "/daily": ["today", ""],
  [`/c/${ID}`]: ["challenge", ID],
  [`/replay/${ID}`]: ["replay", ID],
  "/help": ["help", ""],
};
const ENDINGS = [
  "",
  "/",
  ".",
  ").",
  "!",
  ",",
  "…",
  "。",
  "%22",
  "?fbclid=x",
  "&utm_source=a/b",
  "#x",
];
const pair = ({ name, id }) => [name, id];

test("an address opens whatever has stuck to its end", () => {
  for (const [path, meant] of Object.entries(LINKS))
    for (const ending of ENDINGS) assert.deepEqual(pair(matchRoute(path + ending)), meant, ending);
  assert.deepEqual(pair(matchRoute("/r/K7QXM%20see%20you")), ["room", "K7QXM"]);
  assert.deepEqual(pair(matchRoute("/d/F7QX-2345%20CDFG")), ["deal", "F7QX-2345 CDFG"]);
  assert.deepEqual(pair(matchRoute("/r/-")), ["room", "-"]);
  assert.equal(matchRoute("/r/K7QXM/more").name, undefined);
});

test("any of our links is found in a pasted message", () => {
  for (const [path, meant] of Object.entries(LINKS)) {
    const link = SITE + path;
    const messages = [
      ...ENDINGS.map((ending) => link + ending),
      `days.example${path}`,
      `Join and/or watch (${link}), at 10/11!`,
      `Attribute Match, Puzzle\n6 sets in 0:20.0, 0 misses, 0 hints\n${link}`,
      `<${link}>`,
      `https://mail.example/out?u=${encodeURIComponent(link)}&h=1`,
    ];
    for (const text of messages) assert.deepEqual(pair(readPasted(text, "deal")), meant, text);
  }
  assert.equal(readPasted(`${SITE}/?fbclid=x`, "room").name, "home");
});

test("a bare code goes by its length, and anything else to the field's own kind", () => {
  assert.deepEqual(pair(readPasted(" k7q xm ", "deal")), ["room", "k7q xm"]);
  assert.deepEqual(pair(readPasted("f7qx 2345 cdfg", "room")), ["deal", "f7qx 2345 cdfg"]);
  assert.deepEqual(pair(readPasted("The room is K7QXM.", "deal")), ["room", "K7QXM"]);
  assert.deepEqual(pair(readPasted("The code: K7QXM", "deal")), ["room", "K7QXM"]);
  assert.deepEqual(pair(readPasted(`Deal code ${DEAL}`, "room")), ["deal", DEAL]);
  assert.deepEqual(pair(readPasted("K7Q", "room")), ["room", "K7Q"]);
});

test("a deal code keeps its time limit, and a device's code or link its secret", () => {
  assert.deepEqual(readPasted("try F7K2-M9QX-4DRB-2min", "room"), {
    name: "deal",
    id: "F7K2-M9QX-4DRB-2min",
  });
  assert.deepEqual(readPasted("K5M2G-7QXDR", "room"), { name: "link", id: "K5M2G-7QXDR" });
  assert.deepEqual(readPasted("k5m2g 7qxdr", "room"), { name: "link", id: "k5m2g 7qxdr" });
  assert.deepEqual(readPasted("https://example.org/link#ABC123.", "deal"), {
    name: "link",
    id: "ABC123",
  });
});
