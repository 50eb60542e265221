import { useStats } from "../../game/alone/stats";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";

/** The way to today's puzzle, while it is unsolved. */
export function TodaysPuzzle() {
  const { days, today } = useStats();
  return (
    !days.includes(today) && (
      <a class="button quiet" href={pathTo("today")}>
        {t("Today's puzzle")}
      </a>
    )
  );
}
