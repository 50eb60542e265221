// What can be done between races, besides starting the next.

import { isClose } from "../../game/review/outcome";
import { ranked } from "../../game/review/standings";
import { isLarge } from "../../game/track/lanes";
import { isClass } from "../../net/classes";
import { useRoomStore } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { useCommand } from "../../ui/useCommand";

export function ReportLink() {
  const id = useRoomStore().match.value?.id;
  return (
    !!id && (
      <a class="button" href={pathTo("report", id)}>
        {t("Report")}
      </a>
    )
  );
}

/** Whether I have just hosted a match for more than two. A class has a page that says the rest. */
export function useOwnsReport(): boolean {
  const { amOwner, match, room } = useRoomStore();
  const { over = false, racers = 0 } = match.value ?? {};
  return amOwner.value && over && racers > 2 && !isClass(room.value);
}

/** Whether the last race was lopsided, and the match's next is yet to be evened out. */
export function useCouldEven(): boolean {
  const { match, race, room, runs, seats } = useRoomStore();
  const [last, next] = [race.value, room.value];
  if (!last?.lopsided || next?.kind !== "hosted" || next.rules.evened) return false;
  if (match.value?.over) return false;
  if ([...seats.value.values()].filter(({ racing }) => racing).length < 2) return false;
  if (!isLarge(runs.value.size) && isClose(ranked(runs.value.values()))) return false;
  // Another format may not allow it.
  return next.rules.format === last.rules.format;
}

export function EvenItOut() {
  const send = useCommand();
  return (
    <button type="button" onClick={() => send({ type: "configure", evened: true })}>
      {t("Even it out")}
    </button>
  );
}
