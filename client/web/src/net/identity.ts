// Who this tab plays as.

import { matching, stored } from "../app/storage";

const asToken = matching(/^[\w-]{22,64}$/);
const ownToken = stored("localStorage", "token", asToken);
// A second player in the same browser lives in one tab only.
const guestToken = stored("sessionStorage", "guest", asToken);
const ownName = stored("localStorage", "name", matching(/^.{1,24}$/u));
const parkedTab = stored("sessionStorage", "tab", matching(/^[\w-]{1,64}$/));

/** `crypto.randomUUID` is missing over plain HTTP, and this is not. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Made here, not by the server, so that tabs opened together agree before any is answered.
let token = guestToken.get() || ownToken.get();
if (!token) {
  token = randomId();
  ownToken.set(token);
}

export const currentToken = () => token;
export const isGuest = () => guestToken.get() !== "";
export const savedName = () => (isGuest() ? "" : ownName.get());

export function saveName(name: string) {
  if (!isGuest()) ownName.set(name);
}

export function becomeGuest() {
  token = randomId();
  guestToken.set(token);
}

// The id is in storage only while the page is away. So a reload keeps it, and a duplicated tab,
// which copies storage, gets its own.
let tab = parkedTab.get() || randomId();
export const currentTab = () => tab;
const park = (away: boolean) => parkedTab.set(away ? tab : "");
park(false);
addEventListener("pagehide", () => park(true));
addEventListener("pageshow", () => park(false));
document.addEventListener("visibilitychange", () => park(document.hidden));

/** A tab duplicated while hidden does share its id. Whichever loses the seat takes a new one. */
export function renameTab() {
  tab = randomId();
  park(document.hidden);
}
