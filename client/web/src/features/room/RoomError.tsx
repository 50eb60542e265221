// Why this tab is not in a room, with the actions that suit the cause.

import { useClient } from "../../net/context";
import { useNavigation } from "../../net/navigation";
import { useRoomMoves } from "../../net/roomMoves";
import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { ErrorScreen } from "../../ui/ErrorScreen";

export function RoomError({ error, code }: { error: ApiError; code: string }) {
  const { raceAFriend } = useNavigation();
  const { goToRoom } = useRoomMoves();
  const { becomeGuest, savedName } = useClient().identity;
  const { reconnect } = useClient().connection;
  const join = (takeover: boolean) => goToRoom({ type: "join", code, takeover, name: savedName() });
  const joinAsAnother = () => {
    becomeGuest();
    reconnect();
    join(false);
  };
  const watch = () => goToRoom({ type: "watch", code });
  const lookAgain = () => navigate(pathTo("join"));

  const actions: [string, () => void][] = [];
  if (error.code === "seat_in_use" || error.code === "replaced") {
    actions.push(
      [t("Continue here"), () => join(true)],
      [t("Join as another player"), joinAsAnother],
      [t("Watch"), watch],
    );
  } else if (error.code === "room_full" || error.code === "room_locked") {
    actions.push([t("Watch"), watch], [t("Try again"), () => join(false)]);
  } else if (error.code === "removed") {
    // The host can let them back in.
    actions.push(
      [t("Enter a code"), lookAgain],
      [t("Try again"), () => join(false)],
      [t("Race a friend"), raceAFriend],
    );
  } else {
    actions.push([t("Enter a code"), lookAgain], [t("Race a friend"), raceAFriend]);
  }
  return (
    <ErrorScreen error={error}>
      {actions.map(([label, go], index) => (
        <button key={label} type="button" class={index ? undefined : "primary"} onClick={go}>
          {label}
        </button>
      ))}
    </ErrorScreen>
  );
}
