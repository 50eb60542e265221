// What this browser remembers of the player's choices.

import { computed, effect, type Signal, signal } from "@preact/signals";
import type { OwnName } from "./ownNames";
import { keyOf, playerId } from "./players";
import { oneOf, stored } from "./storage";

export function preference<T>(name: string, read: (found: unknown) => T): Signal<T> {
  const store = stored("localStorage", name, read);
  const current = signal(store.get());
  let saved = current.peek();
  effect(() => {
    if (current.value !== saved) store.set(current.value);
    saved = current.value;
  });
  return current;
}

/** One that is the player's, and not the device's. */
export const ownPreference = <T>(name: OwnName, read: (found: unknown) => T) =>
  preference(keyOf(name, playerId), read);

export const lastMode = ownPreference("mode", oneOf("starter", "full", "puzzle"));
export const lastSeconds = ownPreference<number>("seconds", oneOf(0, 60, 120, 180, 300));
/** Has had the lessons, skipped them, or found sets without them. */
export const knowsTheGame = ownPreference<boolean>("knows", oneOf(false, true));
export const theme = preference("theme", oneOf("auto", "light", "dark"));
export const colorMarks = preference<boolean>("marks", oneOf(false, true));
export const sound = preference<boolean>("sound", oneOf(true, false));
export const showReactions = preference<boolean>("reactions", oneOf(true, false));
export const showCheckBar = ownPreference<boolean>("check-bar", oneOf(true, false));
export const showStandings = preference<boolean>("standings", oneOf(true, false));

export function mediaQuery(query: string): Signal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

export const reducedMotion = mediaQuery("(prefers-reduced-motion: reduce)");
const systemDark = mediaQuery("(prefers-color-scheme: dark)");
const dark = computed(() => (theme.value === "auto" ? systemDark.value : theme.value === "dark"));

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  document.documentElement.classList.toggle("marks", colorMarks.value);
});
