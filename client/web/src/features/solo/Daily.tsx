// The daily puzzle's address: the table, or the result that it has already had.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { dailyDeal } from "../../engine/daily";
import { ADDRESS_REFUSALS } from "../../formats.gen";
import { heard } from "../../game/alone/heard";
import { adopt, heldRounds, settle } from "../../game/alone/held";
import { isSolved, newRound, slotOf } from "../../game/alone/round";
import { useStats } from "../../game/alone/stats";
import { shownTable } from "../../game/alone/table";
import { dateOf, knowsTheDay } from "../../game/alone/today";
import { Hero } from "../../game/review/Hero";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { refusalOf } from "../../platform/i18n/errors";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { navigate, remembered, route } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { FIRST_DAY } from "../../protocol.gen";
import { Loading, Screen } from "../../ui/Screen";
import { useAwaitsServer } from "./Solo";
import { SoloError } from "./SoloError";
import { type LazyParts, SoloRound } from "./SoloRound";

function whyNoPuzzle(day: string, today: string) {
  const time = Date.parse(day);
  if (Number.isNaN(time) || dateOf(time) !== day)
    return refusalOf(ADDRESS_REFUSALS.not_a_date, { today });
  if (day > today) return refusalOf(ADDRESS_REFUSALS.future_date, { day, today });
  if (day < FIRST_DAY) return refusalOf(ADDRESS_REFUSALS.date_too_early, { first: FIRST_DAY });
}

/** A puzzle that has been begun stays on the screen past midnight. Key it by the route. */
export function Daily({ parts, day: named = "today" }: { parts: LazyParts; day?: string }) {
  // Asked for while the line is up, or the streak would lack the days of another device.
  const { today } = useStats();
  const { status } = useClient().connection;
  // Whoever comes back to results from another day wants the new puzzle.
  const day = named === "today" ? (!route.value.state.round && remembered().day) || today : named;
  const awaitsServer = useAwaitsServer(slotOf(0, "", day));
  // On a first visit the device's own date would be a guess.
  if (awaitsServer || (!knowsTheDay() && status.value === "connecting"))
    return <Loading title={t("Daily puzzle")} local />;
  const error = whyNoPuzzle(day, today);
  return error ? <SoloError error={error} /> : <Puzzle key={day} parts={parts} day={day} />;
}

function Puzzle({ parts, day }: { parts: LazyParts; day: string }) {
  const { again, round: finished } = route.value.state;
  const fresh = useMemo(() => {
    settle(shownTable.peek()?.id);
    return newRound(slotOf(0, "", day), dailyDeal(day), 0, day);
  }, []);
  const shown = useRef(finished);
  const rounds = heldRounds.value.filter((each) => each.day === day);
  const own = rounds.find(({ id }) => id === shown.current);
  const solved = again ? undefined : rounds.find((each) => isSolved(each) && !each.refusal);
  const begun = (own?.over ? own : (solved ?? own)) ?? rounds.find(({ over }) => !over);
  if (!begun && !again && heard.value?.stats.days.includes(day))
    return <SolvedElsewhere day={day} />;
  const round = begun ?? fresh;
  shown.current = round.id;
  return <SoloRound key={round.id} parts={parts} round={round} />;
}

/** Stands in until the server hands that round over. */
function SolvedElsewhere({ day }: { day: string }) {
  const { answer } = useQuery({ type: "find_round", deal: dailyDeal(day) });
  useLayoutEffect(() => answer && adopt(answer, slotOf(0, "", day)), [answer]);
  const again = () => navigate(pathTo("day", day), { replace: true, state: { again: true } });
  const footer = (
    <>
      <button type="button" onClick={again}>
        {t("Solve it again")}
      </button>
      <a class="button primary" href={pathTo("days")}>
        {t("Past puzzles")}
      </a>
    </>
  );
  if (useClient().connection.status.value === "online" && !answer)
    return <Loading title={dayName(day)} />;
  return (
    <Screen kind="page" title={dayName(day)} footer={footer}>
      <section class="outcome vstack" aria-label={t("Results")}>
        <Hero headline={t("Puzzle solved")}>
          {!answer && <p class="muted">{t("Its figures come once the server can be reached.")}</p>}
        </Hero>
      </section>
    </Screen>
  );
}
