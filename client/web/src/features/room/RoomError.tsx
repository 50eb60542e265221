// Why this tab is not in a room, with the actions that suit the cause.

import { useClient } from "../../net/context";
import { useNavigation } from "../../net/navigation";
import { useRoomMoves } from "../../net/roomMoves";
import type { ApiError } from "../../platform/i18n/errors";
import { isolated, t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { HIDDEN_CODE, pathTo } from "../../platform/routing/routes";
import { playerId } from "../../platform/storage/players";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { addPlayer, playersHere, switchPlayer } from "../devices/switching";

type Action = [label: string, go: () => void];

export function RoomError({ error, code }: { error: ApiError; code: string }) {
  const { raceAFriend } = useNavigation();
  const { goToRoom } = useRoomMoves();
  const { savedName } = useClient().identity;
  const join = (takeover: boolean) => goToRoom({ type: "join", code, takeover, name: savedName() });
  const landing = { address: pathTo("room", HIDDEN_CODE), state: { code }, thisTabOnly: true };
  const joinAsOthers = playersHere()
    .filter(({ id }) => id !== playerId)
    .map(
      ({ id, name }): Action => [
        t("Join as {name}", { name: isolated(name) }),
        () => switchPlayer(id, landing),
      ],
    );
  const watch = () => goToRoom({ type: "watch", code });
  const lookAgain = () => navigate(pathTo("join"));

  const actions: Action[] = [];
  if (error.code === "seat_in_use" || error.code === "replaced") {
    actions.push(
      [t("Continue here"), () => join(true)],
      ...joinAsOthers,
      [t("Join as another player"), () => addPlayer(landing)],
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
