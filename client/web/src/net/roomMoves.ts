// Going into a room, and leaving it. The first table needs neither.

import { t } from "../platform/i18n/i18n";
import { navigate, route } from "../platform/routing/router";
import { HIDDEN_CODE, matchRoute, pathTo } from "../platform/routing/routes";
import { undoable } from "../platform/undo";
import { useClient } from "./context";
import { currentRoom, setCurrentRoom } from "./currentRoom";
import { roomPath } from "./navigation";
import type { JoinRequest } from "./session";

export function useRoomMoves() {
  const { session, store } = useClient();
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
