// The server's time and date as last heard, carried forward by this device's clock.

import { signal } from "@preact/signals";
import { useNowUntil } from "../../net/hooks";
import { steadyTime } from "../../platform/steadyTime";
import { stored } from "../../platform/storage/storage";

export const DAY = 86_400_000;
const LOOK_EVERY = 5000;

const pair = (found: unknown): [number, number] =>
  Array.isArray(found) && [0, 1].every((index) => Math.abs(found[index]) < 2 ** 45)
    ? [+found[0], +found[1]]
    : [0, 0];

/** The latest time heard, and how far that was ahead of the device's date. */
const savedClock = stored("localStorage", "clock", pair);
/** When a day ended on the server, and the start of the next date in UTC. */
const savedMidnight = stored("localStorage", "midnight", pair);

const clock = signal(savedClock.get());
const midnight = signal(savedMidnight.get());

export function hearTime(now: number) {
  savedClock.set([now, now - Date.now()]);
  clock.value = [now, now - steadyTime()];
}

export function hearDay({ today, next_day_at }: { today: string; next_day_at?: number | null }) {
  if (!next_day_at) return;
  midnight.value = [next_day_at, Date.parse(today) + DAY];
  savedMidnight.set(midnight.peek());
}

export const knowsTheDay = () => midnight.value[0] > 0;

/** Never earlier than was last heard, so setting the device's clock back brings no day back. */
export const serverTime = () => Math.round(Math.max(clock.value[0], steadyTime() + clock.value[1]));

/** With the server's time zone added, so that its date in UTC is the server's. */
const wallTime = () => serverTime() + midnight.value[1] - midnight.value[0];

export const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);

export const today = () => dateOf(wallTime());

export const untilTomorrow = () => DAY - (wallTime() % DAY);

/** With a redraw at midnight, and soon after a sleep. */
export function useToday() {
  useNowUntil((now) => [now + Math.min(untilTomorrow(), LOOK_EVERY)]);
  return today();
}
