// A round alone: a mode, a deal from a link, or a daily puzzle.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { whyNot } from "../../game/cards/card";
import { CardRow } from "../../game/cards/Face";
import type { PlayController } from "../../game/play/controller";
import { Play } from "../../game/play/Play";
import { useClient, useRoomStore, useSession } from "../../net/context";
import { useDelayedOff, useMembership, useStatsToday } from "../../net/hooks";
import { randomId } from "../../net/identity";
import { playMode } from "../../net/navigation";
import type { JoinRequest } from "../../net/session";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { navigate, remember, remembered, route } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import { knowsTheGame, lastMode, lastSeconds } from "../../platform/storage/prefs";
import { findRound, saveRound, saveUntouched } from "../../platform/storage/unfinishedRounds";
import { MODES, type RaceView, type Rules } from "../../protocol.gen";
import { Loading, menuIsOpen, NAME } from "../../ui/Screen";
import { RaceLinks } from "./RaceLinks";
import type { ErrorProps } from "./SoloError";
import type { ResultsProps, SolvedProps } from "./SoloResults";
import "./Solo.css";

/** The parts of this screen that come with the second download. */
export interface LazyParts {
  results(props: ResultsProps): ComponentChildren;
  solved(props: SolvedProps): ComponentChildren;
  error(props: ErrorProps): ComponentChildren;
  cover(controller: PlayController): ComponentChildren;
}

interface Props {
  parts: LazyParts;
  deal?: string;
  day?: string;
}

/** What the screen is drawn from while the round is on its way. */
const placeholderRace = (mode: Rules["mode"], seconds: number): RaceView => ({
  number: 0,
  rules: { mode, format: "own", goal: 0, hints: true, seconds },
  phase: "waiting",
  starts_at: null,
  cutoff_at: null,
  ended_at: null,
  end_reason: null,
  called_off: false,
  known_deal: false,
  deal: null,
  day: null,
  replay: null,
  ends_at: null,
  lopsided: false,
  round: 0,
  late_by: 0,
  racers: [],
  racing: 0,
});

const MODE_NAMES = Object.keys(MODES) as Rules["mode"][];

/** Each time limit has a round of its own. */
function slotOf(
  seconds: number | undefined,
  mode: string,
  day?: string | null,
  deal?: string | null,
) {
  const game = day ? `day ${day}` : deal ? `deal ${deal}` : mode;
  return seconds ? `${game} ${seconds}` : game;
}

export function Solo({ parts, deal: typed, day }: Props) {
  const { me, myRun, race } = useRoomStore();
  const { error, join } = useSession();
  const { savedName } = useClient().identity;
  const { state } = route.value;
  // Another tab, or a later screen of this one, may have changed the last mode.
  const [slotMode, slotSeconds = 0] = state.slot?.split(" ") ?? [];
  const kept = MODE_NAMES.find((name) => name === slotMode);
  const mode = kept ?? lastMode.value;
  const [deal, minutes = 0] = typed?.split(/-(\d\d?)min$/i) ?? [];
  const ownLimit = kept ? +slotSeconds : MODES[mode].clock ? lastSeconds.value : 0;
  const seconds = day || deal ? +minutes * 60 : ownLimit;
  const slot = slotOf(seconds, mode, day, deal);
  const [, round, untouched] = useMemo(
    () =>
      state.slot === slot && state.round
        ? [slot, state.round]
        : (findRound(slot) ?? [slot, randomId()]),
    [slot, route.value],
  );
  const name = savedName();
  const request: JoinRequest = {
    type: "solo",
    round,
    mode,
    deal: deal ?? untouched,
    day,
    name,
    seconds,
  };
  const found = useMembership(request) ? race.value : null;
  // A deal has one slot and one address however it was spelled, and the server knows the spelling.
  const trueSlot = found && (day || deal) ? slotOf(seconds, mode, found.day, found.deal) : slot;
  const ready = found !== null && trueSlot === slot;
  const current = ready ? found : placeholderRace(day ? "puzzle" : mode, seconds);
  const begun = typeof found?.starts_at === "number";
  const over = found?.phase === "over";

  useLayoutEffect(() => {
    if (!found) return;
    if (begun) saveRound(trueSlot, round, over);
    if (!ready) return navigate(gamePath(found), { replace: true });
    if (!begun) saveUntouched(slot, round, found.deal ?? "");
    // A finished round frees its slot, and stays with its history entry for Back and a reload.
    remember({ slot, round: over ? round : undefined, day: begun ? day : undefined });
  }, [!found, begun, over, round, route.value]);

  // A deal that was given up is worth another try. One that was cleared could set no record.
  const playAgain = () =>
    myRun.value?.status === "gave_up" && (day || deal)
      ? navigate(location.pathname, { state: { day } })
      : playMode(current.rules.mode, seconds);
  const tabs = <Tabs selected={day ? "daily" : current.rules.mode} seconds={seconds} />;
  const showsTable = useDelayedOff(ready && !over) || !ready;

  if (error.value) return parts.error({ error: error.value, typed, onRetry: () => join(request) });
  if (!showsTable && myRun.value)
    return parts.results({
      race: current,
      run: myRun.value,
      face: me.value?.avatar,
      tabs,
      onAgain: playAgain,
    });
  return (
    <Play
      key={round}
      race={current}
      ready={ready}
      solo
      title={current.day ? dayName(current.day) : NAME}
      lead={
        <>
          {tabs}
          {current.rules.mode !== "puzzle" && <Examples />}
        </>
      }
      cover={parts.cover}
      tools={
        !begun &&
        knowsTheGame.value && (
          <a class="button quiet" href={pathTo("help")}>
            {t("How to play")}
          </a>
        )
      }
      actions={<RaceLinks primary={!day} />}
    />
  );
}

/**
 * A day's puzzle, or my result if I have solved it. The server names today, and a puzzle that has
 * been begun stays on the screen past midnight. Key it by the route, so that it asks afresh.
 */
export function Daily({ parts, day: named }: Pick<Props, "parts" | "day">) {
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
  if (solved) return parts.solved({ round: solved, tabs: <Tabs selected="daily" seconds={0} /> });
  return <Solo parts={parts} day={day} />;
}

function Tabs({ selected, seconds }: { selected: Rules["mode"] | "daily"; seconds: number }) {
  const limit = seconds ? t("{minutes} min", { minutes: seconds / 60 }) : "";
  const chooseLimit = () => {
    menuIsOpen.value = "clock";
  };
  return (
    <nav class="tabs" aria-label={t("Modes")}>
      {MODE_NAMES.map((mode) => (
        <button
          key={mode}
          type="button"
          aria-pressed={mode === selected}
          onClick={() => playMode(mode)}
        >
          {MODES[mode].title()}
        </button>
      ))}
      <button
        type="button"
        aria-pressed={selected === "daily"}
        onClick={() => navigate(pathTo("today"))}
      >
        {t("Daily")}
      </button>
      {(knowsTheGame.value || limit) && (
        <button
          type="button"
          class="limit"
          aria-label={limit ? t("Against the clock, {limit}", { limit }) : t("Against the clock")}
          title={t("Against the clock")}
          aria-haspopup="dialog"
          onClick={chooseLimit}
        >
          {limit || (
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d="M10 3h4M12 10v4M12 7a7 7 0 1 0 .01 0" />
            </svg>
          )}
        </button>
      )}
    </nav>
  );
}

const NEAR_MISS = [0, 4, 26];

/** Two examples, for screens with room beside the table. */
const Examples = () => (
  <div class="primer">
    <p>
      <b class="good">{t("A set.")}</b> {t("One color, one shape, three different numbers.")}
    </p>
    <CardRow cards={[12, 13, 14]} starter />
    <p>
      <b class="bad">{t("Not a set.")}</b> {whyNot(NEAR_MISS)}
    </p>
    <CardRow cards={NEAR_MISS} starter />
  </div>
);
