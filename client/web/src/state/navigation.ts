// The moves between screens that more than one screen offers.

import { lastMode } from "../lib/prefs";
import { navigate, route } from "../lib/router";
import { pathTo } from "../lib/routes";
import type { JoinRequest } from "../net/session";
import type { Rules } from "../protocol.gen";
import { useClient } from "./context";

export const roomPath = (code: string, seated: boolean) => pathTo(seated ? "room" : "watch", code);

export function playMode(mode: Rules["mode"]) {
  lastMode.value = mode;
  navigate(pathTo("home"));
}

/** Takes whatever was typed or pasted. The server says what is wrong with it, if anything. */
export function playDeal(typed: string) {
  navigate(pathTo("deal", encodeURIComponent(typed.replace(/^.*\/d\//i, ""))));
}

export function useNavigation() {
  const { session, identity } = useClient();
  return {
    /** Ask for a room, and go there once it is given. A refusal lands in `session.error`. */
    goToRoom(request: JoinRequest, { replace = false } = {}) {
      session.join(request, {
        onJoined: (code) => navigate(roomPath(code, request.type !== "watch"), { replace }),
      });
    },
    raceAFriend() {
      session.join(
        { type: "create", name: identity.savedName() },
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
      session.leave();
      navigate(pathTo("home"));
    },
  };
}
