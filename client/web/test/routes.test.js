import assert from "node:assert/strict";
import { test } from "node:test";
import { matchRoute } from "../src/platform/routing/routes";

const DEAL = "F7QX-2345-CDFG";
const ID = "2345789CDFGHJKMNPQRT";
const LINKS = {
  "/r/K7QXM": ["room", "K7QXM"],
  "/w/k7qxm": ["watch", "k7qxm"],
  [`/d/${DEAL}`]: ["deal", DEAL],
  "/daily/2026-01-05": ["day", "2026-01-05"],
  [`/k/${ID}/progress`]: ["progress", ID],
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
  assert.deepEqual(pair(matchRoute("/r/QW-CN%D9%A2.")), ["room", "QW-CN٢"]);
  assert.deepEqual(pair(matchRoute("/r/-")), ["room", "-"]);
  assert.equal(matchRoute("/r/K7QXM/more").name, undefined);
});
