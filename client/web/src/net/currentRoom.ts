// "My current room": the one that this player was last in, until they leave it or it is gone.

import { signal } from "@preact/signals";
import { ownStored } from "../platform/storage/players";
import { matching } from "../platform/storage/storage";

/** The code, after a `?` if the player only watches. */
const asRoom = matching(/^\??\w+$/);
const saved = ownStored("localStorage", "room", asRoom);
/** Where earlier releases kept it. */
const inTab = ownStored("sessionStorage", "seat", asRoom);

export interface CurrentRoom {
  code: string;
  seated: boolean;
}

export function savedRoom(): CurrentRoom | null {
  const text = inTab.get() || saved.get();
  return text ? { code: text.replace("?", ""), seated: text[0] !== "?" } : null;
}

export const currentRoom = signal(savedRoom());

/** The player is in a race of that room, and no tab shows it. */
export const raceWaits = signal(false);

export function setCurrentRoom(room: CurrentRoom | null) {
  inTab.set("");
  saved.set(room ? (room.seated ? "" : "?") + room.code : "");
  currentRoom.value = room;
}
