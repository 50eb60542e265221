// Home's line for what waits: homework, my room, today's puzzle and my groups.

import type { ComponentChildren } from "preact";
import { useQuery } from "../../net/hooks";
import { keptSeat, returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";

/** `day` is that of the puzzle on the table. */
export function Waiting({ day, homework }: { day?: string; homework(): ComponentChildren }) {
  const rooms = useQuery({ type: "get_my_rooms" }).answer?.rooms ?? [];
  const [group, another] = rooms;
  return (
    <div class="waiting hstack">
      {(keptSeat.get() || rooms.some(({ role }) => role === "pupil")) && homework()}
      {keptSeat.get() && (
        <button type="button" class="quiet" onClick={returnToRoom}>
          {t("Back to room")}
        </button>
      )}
      {knowsTheGame.value && !day && <TodaysPuzzle />}
      {group && (
        <a class="button quiet" href={another ? pathTo("groups") : pathTo("kept", group.id)}>
          {another ? t("My groups") : t("My group")}
        </a>
      )}
    </div>
  );
}

function TodaysPuzzle() {
  const stats = useQuery({ type: "get_stats" }).answer;
  return (
    stats &&
    !stats.days.includes(stats.today) && (
      <a class="button quiet" href={pathTo("today")}>
        {t("Today's puzzle")}
      </a>
    )
  );
}
