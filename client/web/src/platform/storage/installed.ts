// Apple's installed apps have storage of their own, so they start as a new player.

import { signal } from "@preact/signals";
import { knowsTheGame } from "./prefs";
import { stored } from "./storage";

const offered = stored("localStorage", "bring-over-offered", Boolean);

/** Until the offer to bring the player over from Safari is answered. Only Safari has `standalone`. */
export const isNewlyInstalled = signal(
  (navigator as { standalone?: boolean }).standalone && !offered.get() && !knowsTheGame.peek(),
);

export function endTheOffer() {
  offered.set(true);
  isNewlyInstalled.value = false;
}
