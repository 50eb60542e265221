// The player's stats as the server last gave them, kept for when it is out of reach.

import { signal } from "@preact/signals";
import { ownStored } from "../../platform/storage/players";
import type { Stats } from "../../protocol.gen";

/** `covers` has the held rounds that the server had counted by then. */
interface Heard {
  stats: Stats;
  covers: readonly string[];
}

const savedStats = ownStored("localStorage", "stats", (found) => {
  const { stats, covers } = (found ?? {}) as Partial<Heard>;
  const lists = [covers, stats?.bests, stats?.days, stats?.recent, stats?.paces];
  return lists.every(Array.isArray) && Date.parse(stats?.today ?? "") ? (found as Heard) : null;
});

export const heard = signal(savedStats.get());

export function saveStats(latest: Heard | null) {
  savedStats.set(latest);
  heard.value = latest;
}
