// The way to a pupil's homework while any is due.

import { tappedIn } from "../../net/classes";
import { useQuery } from "../../net/hooks";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";

/** On a school device it is the homework of whoever has tapped their name. */
export const useOwnHomework = (refresh?: unknown) =>
  useQuery({ type: "get_homework", code: tappedIn.value }, { refresh });

export function Due() {
  const next = useOwnHomework().answer?.assignments.find(({ work }) => !work.done_at);
  return (
    next && (
      <a class="button" href={pathTo("homework")}>
        {t("Homework for {day}", { day: dayName(next.due, { month: "short", day: "numeric" }) })}
      </a>
    )
  );
}
