// The moves between screens that more than one screen offers.

import { t } from "../platform/i18n/i18n";
import { navigate, route } from "../platform/routing/router";
import { HIDDEN_CODE, matchRoute, pathTo } from "../platform/routing/routes";
import { lastMode, lastSeconds } from "../platform/storage/prefs";
import { undoable } from "../platform/undo";
import type { Rules } from "../protocol.gen";
import { useClient } from "./context";
import { currentRoom, setCurrentRoom } from "./currentRoom";
import type { JoinRequest } from "./session";

/** In seconds: short enough for a newcomer, who still plays to the end. */
const FRIENDLY_RACE = 120;

export const roomPath = (code: string, seated: boolean) => pathTo(seated ? "room" : "watch", code);

/** The time limit stays as it was unless one is given. Puzzle has none. */
export function playMode(mode: Rules["mode"], seconds = lastSeconds.value) {
  lastMode.value = mode;
  if (mode !== "puzzle") lastSeconds.value = seconds;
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
    /** Ask for a room, and go there once it is given. A refusal lands in `session.error`. */
    goToRoom(request: JoinRequest) {
      // From a seat to watching or the reverse is one visit, and Back must not undo it.
      const replace = matchRoute(route.value.path).name !== "join";
      session.join(request, {
        onJoined: (code) => {
          const shown = store.room.value?.hide_code ? HIDDEN_CODE : code;
          navigate(roomPath(shown, request.type !== "watch"), { replace, state: { code } });
        },
      });
    },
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
    leaveRoom() {
      const from = route.value.path;
      undoable(t("Leaving the room"), (early) => {
        // Whoever stops watching a room in which they have a seat has not left it.
        const { code, seated } = currentRoom.value ?? {};
        if (code === store.room.value?.code && (!seated || store.me.value)) setCurrentRoom(null);
        if (!session.error.value) session.leave();
        // Back would only sit down there again.
        if (!early && route.value.path === from) navigate(pathTo("home"), { replace: true });
      });
    },
  };
}
