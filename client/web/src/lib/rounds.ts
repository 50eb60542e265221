// Which unfinished round this browser has going, for each mode, deal, day and challenge.

import { stored } from "./storage";

const KEPT = 30;

const rounds = stored("localStorage", "rounds", (found) =>
  (Array.isArray(found) ? found : []).filter(
    (pair): pair is [string, string] =>
      Array.isArray(pair) && typeof pair[1] === "string" && /^[\w-]{1,64}$/.test(pair[1]),
  ),
);

export const challengeSlot = (id: string) => `challenge ${id}`;

export const savedRound = (slot: string) => rounds.get().find(([each]) => each === slot)?.[1];

export function saveRound(slot: string, round: string, over: boolean) {
  // Going back to old results must not cost a newer round its slot.
  if (over && savedRound(slot) !== round) return;
  const others = rounds.get().filter(([each]) => each !== slot);
  rounds.set(over ? others : [...others.slice(1 - KEPT), [slot, round]]);
}
