// A set shows as counted before the server confirms it. If the page is reloaded or leaves the room
// in between, the claim may be lost. So a note is kept, and the player is told on their return.

import type { RoomStore } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import { ownStored } from "../../platform/storage/players";
import { matching } from "../../platform/storage/storage";
import { showToast } from "../../ui/toast";

/** The room, race and seat, and then how many sets were shown. */
const note = ownStored("localStorage", "unconfirmed", matching(/^(\w+ ){3}\d+$/));

const runKey = ({ room, race, mySeat }: RoomStore) =>
  `${room.peek()?.code} ${race.peek()?.number} ${mySeat.peek()} `;
const confirmed = ({ myRun }: RoomStore) => myRun.peek()?.sets ?? 0;

export function noteUnconfirmed(store: RoomStore, sets: number) {
  note.set(sets ? runKey(store) + (confirmed(store) + sets) : "");
}

export function reportLostSets(store: RoomStore) {
  const [, shown] = note.get().split(runKey(store));
  if (!shown) return;
  note.set("");
  if (Number(shown) > confirmed(store))
    showToast(t("Your last set did not reach the server, so it was not counted."));
}
