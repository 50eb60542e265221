// Plays what tests/engine/test_browser_engine.py sends, a line at a time, and fails at the first
// answer that differs from Python's.

import { deepStrictEqual } from "node:assert";
import { createInterface } from "node:readline";
import { compare, findSets, isSet } from "../src/engine/cards";
import { dealCode } from "../src/engine/codes";
import { dailyDeal, dayOf } from "../src/engine/daily";
import { boardOf, claim, giveUp, hint, newRun, play, start } from "../src/engine/run";
import { readDeal } from "../src/engine/typedCodes";

const ACTIONS = { claim, hint, give_up: (run, _, now) => [null, giveUp(run, now)] };

function stateOf(run) {
  const { cards, face_down, deck, found, lit } = boardOf(run);
  const { kind, at, cards: moved } = run.moves.at(-1) ?? {};
  return [
    [cards, face_down, deck, found, run.lap, lit],
    [run.status, run.readyAt, run.times.length, run.times.at(-1) ?? 0, run.misses, run.hints],
    kind ? [kind, at, moved] : null,
  ];
}

const QUESTIONS = {
  triple: (cards) => [compare(cards), isSet(cards), findSets(cards)],
  code: (mode, bits) => dealCode(mode, BigInt(bits)),
  daily: dailyDeal,
  day: (deal, today) => dayOf(deal, today) ?? null,
  typed(text) {
    const { deal, seconds, key, values, reason } = readDeal(text);
    return deal ? [deal, seconds] : [key, values, reason];
  },
  game(deal, seconds, startsAt, faceDown, actions) {
    const opening = start(newRun(deal, seconds), startsAt, faceDown);
    let run = opening;
    const steps = actions.map(([action, cards, now]) => {
      const [outcome, next] = ACTIONS[action](run, cards, now);
      run = next;
      return [outcome, stateOf(run)];
    });
    const replayed = { ...run.moves.reduce(play, opening), clue: run.clue };
    deepStrictEqual(stateOf(replayed), stateOf(run));
    return [stateOf(opening), ...steps];
  },
};

let agreed = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const [question, given, expected] = JSON.parse(line);
  const answer = QUESTIONS[question](...given);
  if (JSON.stringify(answer) !== JSON.stringify(expected))
    deepStrictEqual({ question, given, answer }, { question, given, answer: expected });
  agreed++;
}
console.log(agreed);
