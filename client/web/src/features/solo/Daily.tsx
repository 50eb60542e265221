// The daily puzzle's address: the table, or the result that it has already had.

import { useMemo } from "preact/hooks";
import { t } from "../../platform/i18n/i18n";
import { remembered, route } from "../../platform/routing/router";
import { findRound } from "../../platform/storage/unfinishedRounds";
import { Loading } from "../../ui/Screen";
import { type LazyParts, Solo, slotOf } from "./Solo";
import { Solved } from "./SoloResults";
import { useStatsToday } from "./today";

/**
 * A day's puzzle, or my result if I have solved it. The server names today, and a puzzle that has
 * been begun stays on the screen past midnight. Key it by the route, so that it asks afresh.
 */
export function Daily({ parts, day: named }: { parts: LazyParts; day?: string }) {
  const { answer: stats, error } = useStatsToday();
  const { state } = route.value;
  // Whoever comes back to results from another day wants the new puzzle.
  const day = named ?? ((!state.round && remembered().day) || stats?.today);
  const solved = useMemo(() => {
    const [, round, untouched] = findRound(slotOf(0, "", day)) ?? [];
    if (
      (round && untouched === undefined) ||
      state.day === day ||
      (state.slot === slotOf(0, "", day) && state.round)
    )
      return;
    return stats?.recent.findLast((each) => each.day === day && each.time !== null);
  }, [day, !stats]);
  if (!day || !(stats || error)) return <Loading title={t("Daily puzzle")} />;
  if (solved) return <Solved round={solved} />;
  return <Solo parts={parts} day={day} />;
}
