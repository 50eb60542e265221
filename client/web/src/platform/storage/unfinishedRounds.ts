// Which rounds on the server are unfinished: attempts at challenges, and the solo rounds of earlier
// releases. A slot names a game, and may hold several rounds if several tabs began one.

import { ownStored } from "./players";

const KEPT = 30;

type Entry = [slot: string, round: string];

const read = (found: unknown) =>
  (Array.isArray(found) ? found : []).filter(
    (entry): entry is Entry =>
      Array.isArray(entry) &&
      entry.length === 2 &&
      typeof entry[1] === "string" &&
      /^[\w-]{1,64}$/.test(entry[1]),
  );
const inBrowser = ownStored("localStorage", "rounds", read);
const inTab = ownStored("sessionStorage", "rounds", read);

export const challengeSlot = (id: string) => `challenge ${id}`;

const entries = () => [...inTab.get(), ...inBrowser.get()];

/** The round to return to: this tab's own, or else the one begun first. */
export const savedRound = (slot: string) => entries().find(([each]) => each === slot)?.[1];

export const roundsOnServer = () =>
  entries().filter(([slot]) => /^(starter|full|puzzle|day|deal)\b/.test(slot));

function update(list: typeof inTab, entry: Entry, over: boolean) {
  const all = list.get();
  const index = all.findIndex(([, round]) => round === entry[1]);
  all.splice(index < 0 ? all.length : index, 1, ...(over ? [] : [entry]));
  list.set(all.slice(-KEPT));
}

export function saveRound(slot: string, round: string, over: boolean) {
  for (const list of [inTab, inBrowser]) update(list, [slot, round], over);
}

export function forgetRounds() {
  for (const list of [inTab, inBrowser]) list.set([]);
}
