// Which of this device's players the page is, and the storage that is theirs alone.
// It never changes while a page lives, so no tab can mix two players' data.

import type { OwnName } from "./ownNames";
import { type Area, matching, stored, storedNames } from "./storage";

/** The first player's id is empty, so their keys are those of a device with one player. */
export const keyOf = (name: OwnName, id: string) => (id ? `${name}:${id}` : name);

/** A player is here for as long as their token is. The earliest comes first. */
export const playerIds = () =>
  storedNames()
    .filter((name) => /^token(:\w+)?$/.test(name))
    .map((name) => name.slice("token:".length))
    .sort();

export const asToken = matching(/^[\w-]{22,64}$/);
const asIs = (found: unknown) => found;

/** This tab's player, or in `localStorage` the one that a new tab opens as. */
export const chosenPlayer = (area: Area) => stored(area, "player", asIs);

// Earlier releases kept a second player in one tab. They become one of the device's.
const guest = stored("sessionStorage", "guest", asToken).get();
if (guest) {
  const id = guest.replace(/\W/g, "").slice(0, 8);
  const moves = {
    guest: "token",
    "guest-name": "name",
    "guest-avatar": "avatar",
    erased: "erased",
    rounds: "rounds",
    seat: "room",
  } as const;
  for (const [from, to] of Object.entries(moves)) {
    const old = stored("sessionStorage", from, asIs);
    if (old.get()) stored("localStorage", keyOf(to, id), asIs).set(old.get());
    old.set(null);
  }
  chosenPlayer("sessionStorage").set(id);
}

const ids = playerIds();
const chosenIn = (area: Area) => ids.find((id) => id === chosenPlayer(area).get());

export const playerId = chosenIn("sessionStorage") ?? chosenIn("localStorage") ?? ids[0] ?? "";
chosenPlayer("sessionStorage").set(playerId);

export const ownStored = <T>(
  area: Area,
  name: OwnName,
  read: (found: unknown) => T,
  id = playerId,
) => stored(area, keyOf(name, id), read);
