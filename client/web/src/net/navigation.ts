// The moves between screens that more than one screen offers.

import { t } from "../platform/i18n/i18n";
import { navigate, route } from "../platform/routing/router";
import { HIDDEN_CODE, pathTo } from "../platform/routing/routes";
import { lastMode, lastSeconds } from "../platform/storage/prefs";
import { matching, stored } from "../platform/storage/storage";
import { undoable } from "../platform/undo";
import type { Rules } from "../protocol.gen";
import { useClient } from "./context";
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

/** The room in which this tab has a seat, while it looks at other things. */
export const keptSeat = stored("sessionStorage", "seat", matching(/^\w+$/));

/** The code shows in the address only once the room has said that it may. */
export const openRoom = (code: string, seated = true) =>
  navigate(roomPath(HIDDEN_CODE, seated), { state: { code } });

export const returnToRoom = () => openRoom(keptSeat.get());

export function useNavigation() {
  const { session, store, identity } = useClient();

  return {
    /** Ask for a room, and go there once it is given. A refusal lands in `session.error`. */
    goToRoom(request: JoinRequest, { replace = false } = {}) {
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
        if (!session.error.value) session.leave();
        keptSeat.set("");
        if (!early && route.value.path === from) navigate(pathTo("home"));
      });
    },
  };
}
