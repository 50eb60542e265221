// A round alone: a mode, a deal from a link, or a daily puzzle.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { whyNot } from "../../game/cards/card";
import { CardRow } from "../../game/cards/Face";
import type { PlayController } from "../../game/play/controller";
import { Play } from "../../game/play/Play";
import { useClient, useRoomStore, useSession } from "../../net/context";
import { useDelayedOff, useMembership } from "../../net/hooks";
import { randomId } from "../../net/identity";
import { playMode } from "../../net/navigation";
import type { JoinRequest } from "../../net/session";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { navigate, remember, route } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import { lastMode, lastSeconds } from "../../platform/storage/prefs";
import { findRound, saveRound, saveUntouched } from "../../platform/storage/unfinishedRounds";
import { MODES, type RaceView, type Rules } from "../../protocol.gen";
import { NAME } from "../../ui/Screen";
import { MODE_NAMES, Modes } from "./Modes";
import { RaceLinks } from "./RaceLinks";
import type { ErrorProps } from "./SoloError";
import type { ResultsProps } from "./SoloResults";
import { Waiting } from "./Waiting";
import "./Solo.css";

/** The parts of this screen that come with the second download. */
export interface LazyParts {
  results(props: ResultsProps): ComponentChildren;
  error(props: ErrorProps): ComponentChildren;
  player(): ComponentChildren;
  homework(): ComponentChildren;
  cover(controller: PlayController): ComponentChildren;
}

interface Props {
  parts: LazyParts;
  deal?: string;
  day?: string;
}

/** What the screen is drawn from while the round is on its way. */
const placeholderRace = (mode: Rules["mode"], seconds: number, day?: string): RaceView => ({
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
  day: day ?? null,
  replay: null,
  ends_at: null,
  lopsided: false,
  round: 0,
  late_by: 0,
  racers: [],
  racing: 0,
});

/** Beside the clock and the count there is room for about twenty letters. */
const titleOf = (day: string) =>
  dayName(day, { dateStyle: dayName(day).length > 20 ? "medium" : "long" });

/** Each time limit has a round of its own. */
export function slotOf(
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
  const current = ready ? found : placeholderRace(day ? "puzzle" : mode, seconds, day);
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
  // Whoever arrives at the front door may want something other than the round they left there.
  const isHome = !begun || !(day || deal || state.slot);
  const showsTable = useDelayedOff(ready && !over) || !ready;

  if (error.value) return parts.error({ error: error.value, typed, onRetry: () => join(request) });
  if (!showsTable && myRun.value)
    return parts.results({
      race: current,
      run: myRun.value,
      face: me.value?.avatar,
      onAgain: playAgain,
    });
  return (
    <Play
      key={round}
      race={current}
      ready={ready}
      solo
      title={current.day ? titleOf(current.day) : NAME}
      lead={
        <>
          <Modes race={current} />
          {current.rules.mode !== "puzzle" && <Examples />}
        </>
      }
      cover={parts.cover}
      home={
        isHome
          ? {
              waiting: (
                <Waiting day={day} homework={parts.homework}>
                  {parts.player()}
                </Waiting>
              ),
              actions: (
                <RaceLinks primary={!day}>
                  {day && (
                    <button type="button" onClick={() => navigate(pathTo("days"))}>
                      {t("Past puzzles")}
                    </button>
                  )}
                </RaceLinks>
              ),
            }
          : undefined
      }
    />
  );
}

const NEAR_MISS = [0, 4, 26];

/** Two examples, for screens with room beside the table. */
const Examples = () => (
  <div class="examples">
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
