// The solo rounds that this browser holds for the page's player, shared by all of its tabs.
// Each has a key of its own, so that a tab that writes one can undo no other's move.

import { computed, signal } from "@preact/signals";
import { isDeal } from "../../engine/codes";
import { steadyTime } from "../../platform/steadyTime";
import { keyOf, ownStored, playerId } from "../../platform/storage/players";
import { stored, storedNames, unstore } from "../../platform/storage/storage";
import { roundsOnServer } from "../../platform/storage/unfinishedRounds";
import type { FoundRound, SoloMove } from "../../protocol.gen";
import { heard, saveStats } from "./heard";
import {
  abandoned,
  elapsed,
  type HeldRound,
  howFar,
  isRunning,
  isSolved,
  limitOf,
  paused,
} from "./round";
import { DAY } from "./today";

const ABANDONED_AFTER = 7 * DAY;
/** Two tabs' clocks agree to well within this. */
const SET_BACK = 2000;
const TABLES_KEPT = 30;

const OWNER = playerId && `:${playerId}`;
const nameOf = (id: string) => `solo-${id}${OWNER}`;
const idIn = (key: string) => key.match(`(?:^|:)solo-([\\w-]+)${OWNER}$`)?.[1];

const isMove = (move?: SoloMove) =>
  typeof move?.at === "number" && Array.isArray(move.cards) && move.cards.length <= 3;

function asRound(found: unknown) {
  const round = found as HeldRound | null;
  const isWhole =
    round &&
    [round.id, round.slot, round.deal].every((text) => typeof text === "string") &&
    [round.started_at, round.time, round.at, round.seconds, round.pauses].every(Number.isFinite) &&
    isDeal(round.deal) &&
    Array.isArray(round.moves) &&
    round.moves.every(isMove);
  return isWhole ? round : null;
}

const place = (id: string) => stored("localStorage", nameOf(id), asRound);
/** Each page's steady time drifts its own way, so storage goes by the device's date. */
const shifted = (round: HeldRound, by: number) => ({ ...round, at: round.at && round.at + by });
const aheadOfDate = () => steadyTime() - Date.now();

function read(id: string) {
  const round = place(id).get();
  return round && shifted(round, aheadOfDate());
}

const savedIds = () => storedNames().flatMap((name) => idIn(name) ?? []);

const byId = signal<Record<string, HeldRound | null>>(
  Object.fromEntries(savedIds().map((id) => [id, read(id)])),
);

function note(id: string, round: HeldRound | null) {
  byId.value = { ...byId.peek(), [id]: round };
}

addEventListener("storage", ({ key }) => {
  const id = key && idIn(key);
  if (id) note(id, read(id));
});
// A page that Back brings out of the browser's cache has heard nothing meanwhile.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const id of new Set([...savedIds(), ...Object.keys(byId.peek())])) reread(id);
});

/** Those that storage had no room for. They last as long as the page. */
export const unsaved = new Set<string>();

function reread(id: string) {
  if (!unsaved.has(id)) note(id, read(id));
}

/** The earliest first. */
export const heldRounds = computed(() =>
  Object.values(byId.value)
    .flatMap((round) => round ?? [])
    .sort((a, b) => a.started_at - b.started_at),
);

/** Whether a reload would lose a round. */
export const holdsOnlyCopy = () => [...unsaved].some((id) => !heldRound(id)?.counted);

export const heldRound = (id = "") => byId.value[id] ?? undefined;

export function hold(round: HeldRound) {
  const saved = shifted(round, -aheadOfDate());
  place(round.id).set(saved);
  if (place(round.id).get()?.at === saved.at) unsaved.delete(round.id);
  else unsaved.add(round.id);
  note(round.id, round);
}

export function letGo(id: string) {
  unstore(nameOf(id));
  unsaved.delete(id);
  note(id, null);
}

/** Asked of a round that is yet to begin. */
export const hasSeen = ({ id, deal }: HeldRound) =>
  heldRounds.value.some((other) => other.deal === deal && other.id !== id) ||
  !!heard.value?.stats.recent.some((line) => line.deal === deal);

type Laid = Pick<HeldRound, "id" | "deal">;

/** The cards of each game that lie untouched in this tab, with the id that their round will have. */
export const untouched = ownStored("sessionStorage", "tables", (found) => {
  const tables = Object.entries(found ?? {}).filter(
    ([, each]) => /^\w+$/.test(each?.id) && isDeal(`${each.deal}`),
  );
  return Object.fromEntries(tables.slice(-TABLES_KEPT)) as Partial<Record<string, Laid>>;
});

/** Unfinished rounds that the server holds for this browser, until they are fetched. */
export const toFetch = signal(roundsOnServer());

/** Put right whatever ran on while no page was looking. */
export function settle(shown?: string) {
  for (const round of heldRounds.peek()) {
    if (round.over || round.id === shown) continue;
    const away = steadyTime() - round.at;
    if (away > ABANDONED_AFTER || elapsed(round) >= limitOf(round)) hold(abandoned(round));
    // Nobody knows how long it has run.
    else if (away < -SET_BACK && isRunning(round)) hold(paused(round));
  }
}

/** Pause this tab's rounds, except the one that it shows. */
export function pauseLeft(tab: string, shown?: string) {
  settle(shown);
  for (const round of heldRounds.peek())
    if (round.tab === tab && round.id !== shown && isRunning(round))
      hold({ ...paused(round), left: true });
}

/** Take in the server's copy of a round, if that is news and undoes no move made here. */
export function adopt({ round, counted, seen = false }: FoundRound, slot: string) {
  if (!round) return;
  const own = heldRound(round.id);
  const isNews = own
    ? !own.over &&
      own.moves.every(({ at }, index) => round.moves[index]?.at === at) &&
      (counted || howFar(round) > howFar(own))
    : !round.day ||
      !heldRounds.value.some((each) => each.slot === slot && isSolved(each) && !each.refusal);
  const ending = counted ? { counted, over: true, at: 0 } : { at: steadyTime() };
  if (isNews) hold({ ...round, slot, seen, ...ending });
}

/** Drop all that is held of this player. Returns how many rounds the server had not counted. */
export function forgetHeld(): number {
  const rounds = heldRounds.peek();
  for (const { id } of rounds) letGo(id);
  untouched.set({});
  saveStats(null);
  // The player may be leaving the device, and then no key of theirs stays.
  for (const name of ["stats", "tables"] as const) unstore(keyOf(name, playerId));
  toFetch.value = [];
  return rounds.filter(({ counted }) => !counted).length;
}
