// Home's line for what waits: homework, my room, today's puzzle, a refused round and my groups.

import type { ComponentChildren } from "preact";
import { heldRounds } from "../../game/alone/held";
import { currentRoom } from "../../net/currentRoom";
import { useQuery } from "../../net/hooks";
import { returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";
import { openPanel } from "../../ui/Screen";

interface Props {
  /** Left out where the puzzle is on the table. */
  daily?(): ComponentChildren;
  homework(): ComponentChildren;
  children: ComponentChildren;
}

export function Waiting({ daily, homework, children }: Props) {
  const rooms = useQuery({ type: "get_my_rooms" }).answer?.rooms ?? [];
  const [group, another] = rooms;
  return (
    <div class="waiting hstack">
      {children}
      {(currentRoom.value || rooms.some(({ role }) => role === "pupil")) && homework()}
      {currentRoom.value && (
        <button type="button" class="quiet" onClick={returnToRoom}>
          {t("Back to room")}
        </button>
      )}
      {knowsTheGame.value && daily?.()}
      {heldRounds.value.some(({ refusal }) => refusal) && (
        <a class="button quiet" href={pathTo("stats")}>
          {t("Not counted")}
        </a>
      )}
      {group && (
        <a class="button quiet" href={another ? pathTo("groups") : pathTo("kept", group.id)}>
          {another ? t("My groups") : t("My group")}
        </a>
      )}
      {!group && !currentRoom.value && !openPanel.value && (
        <a class="button quiet to-host" href={pathTo("host")}>
          {t("Host a class")}
        </a>
      )}
    </div>
  );
}
