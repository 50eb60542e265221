// Which rounds are unfinished. A slot names a mode, deal, day or challenge, and may hold several
// rounds if several tabs began one. Each tab also knows its own, from before their first tap.

import { ownStored } from "./players";

const KEPT = 30;

/**
 * The deal is kept only before the first tap, while the server has not stored the round.
 * A daily puzzle's is empty, since the server withholds it.
 */
type Entry = [slot: string, round: string, deal?: string];

const read = (found: unknown) =>
  (Array.isArray(found) ? found : []).filter(
    (entry): entry is Entry =>
      Array.isArray(entry) && typeof entry[1] === "string" && /^[\w-]{1,64}$/.test(entry[1]),
  );
const inBrowser = ownStored("localStorage", "rounds", read);
const inTab = ownStored("sessionStorage", "rounds", read);

export const challengeSlot = (id: string) => `challenge ${id}`;

/** The round to return to: this tab's own, or else the one begun first. */
export const findRound = (slot: string) =>
  [...inTab.get(), ...inBrowser.get()].find(([each]) => each === slot);

export const savedRound = (slot: string) => findRound(slot)?.[1];

function update(list: typeof inTab, entry: Entry, over: boolean) {
  const entries = list.get();
  const index = entries.findIndex(([, round]) => round === entry[1]);
  entries.splice(index < 0 ? entries.length : index, 1, ...(over ? [] : [entry]));
  list.set(entries.slice(-KEPT));
}

export const saveUntouched = (...entry: Entry) => update(inTab, entry, false);

export function saveRound(slot: string, round: string, over: boolean) {
  for (const list of [inTab, inBrowser]) update(list, [slot, round], over);
}

export function forgetRounds() {
  for (const list of [inTab, inBrowser]) list.set([]);
}
