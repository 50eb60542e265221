// The moves between screens that more than one screen offers.

import { navigate, route } from "../platform/routing/router";
import { HIDDEN_CODE, pathTo } from "../platform/routing/routes";
import { lastMode, lastSeconds } from "../platform/storage/prefs";
import type { Rules } from "../protocol.gen";
import { useClient } from "./context";
import { currentRoom } from "./currentRoom";

/** In seconds: short enough for a newcomer, who still plays to the end. */
const FRIENDLY_RACE = 120;

export const roomPath = (code: string, seated: boolean) => pathTo(seated ? "room" : "watch", code);

export function playMode(mode: Rules["mode"], seconds = 0) {
  lastMode.value = mode;
  lastSeconds.value = seconds;
  navigate(pathTo("home"));
}

/** The code shows in the address only once the room has said that it may. */
export const openRoom = (code: string, seated = true) =>
  navigate(roomPath(HIDDEN_CODE, seated), { state: { code } });

export function returnToRoom() {
  const room = currentRoom.value;
  if (room) openRoom(room.code, room.seated);
}

export function useNavigation() {
  const { session, store, identity } = useClient();

  return {
    raceAFriend() {
      // While a round is on its way, the store still holds the one before it.
      const playing = session.joined.value === session.memberOf() && store.race.value;
      const mode = playing ? playing.rules.mode : lastMode.value;
      const seconds = mode === "puzzle" ? undefined : FRIENDLY_RACE;
      session.join(
        { type: "create", name: identity.savedName(), mode, seconds, cutoff: false },
        {
          onJoined: (code) => navigate(roomPath(code, true)),
          // Any screen can ask for a room, so the refusal takes the place of whichever did.
          onRefused(createError) {
            route.value = { ...route.value, createError };
          },
        },
      );
    },
  };
}
