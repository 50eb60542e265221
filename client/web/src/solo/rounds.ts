// Which unfinished round this browser has going, for each mode, deal, day and challenge.

import { stored } from "../app/storage";

const KEPT = 30;

const rounds = stored("localStorage", "rounds", (found) =>
  (Array.isArray(found) ? found : []).filter(
    (pair): pair is [string, string] =>
      Array.isArray(pair) && typeof pair[1] === "string" && /^[\w-]{1,64}$/.test(pair[1]),
  ),
);

export const roundAt = (slot: string) => rounds.get().find(([each]) => each === slot)?.[1];

export function keepRound(slot: string, round: string | null) {
  const others = rounds.get().filter(([each]) => each !== slot);
  rounds.set(round ? [...others.slice(1 - KEPT), [slot, round]] : others);
}
