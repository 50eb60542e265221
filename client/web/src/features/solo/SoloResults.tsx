// The results of a solo round.

import { useEffect, useMemo, useState } from "preact/hooks";
import { unsaved } from "../../game/alone/held";
import { type HeldRound, isOfKnownDeal } from "../../game/alone/round";
import { lineOf, useStats } from "../../game/alone/stats";
import type { SoloTable } from "../../game/alone/table";
import { today, untilTomorrow } from "../../game/alone/today";
import { runViewOf, SEAT } from "../../game/alone/views";
import { Figures } from "../../game/review/Figures";
import { Hero } from "../../game/review/Hero";
import { ReviewButton } from "../../game/review/Parts";
import { ChallengeButton, MissedSet, Review } from "../../game/review/Review";
import { tappedIn } from "../../net/classes";
import { ClientContext, useClient } from "../../net/context";
import { useNow } from "../../net/hooks";
import { playMode } from "../../net/navigation";
import { bySeat } from "../../net/roomStore";
import { reasonOf } from "../../platform/i18n/errors";
import { clockTime, dayName, missesOf, seriesOf, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { hintsOf, minutesOf, pausesOf, rulesName } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import { steadyTime } from "../../platform/steadyTime";
import type { RaceView, RunView } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { More } from "../../ui/More";
import { NAME, Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { RecoveryOffer } from "../devices/Recovery";
import { GameLink } from "./GameLink";
import { GroupPlaces } from "./GroupPlaces";
import { Modes } from "./Modes";
import { pictureOfPuzzle } from "./picture";
import { RaceLinks } from "./RaceLinks";
import { recordsOf } from "./records";
import { replayOf } from "./replay";

const FRESH_FOR = 3_600_000;
/** An upload that takes longer is being held up. */
const COUNTED_WITHIN = 2000;

/** Its parts read the table's store, and the real clock and session. */
export function SoloResults({ table }: { table: SoloTable }) {
  const client = useClient();
  const withStore = useMemo(() => ({ ...client, store: table.client.store }), [table]);
  return (
    <ClientContext.Provider value={withStore}>
      <Results table={table} />
    </ClientContext.Provider>
  );
}

function Results({ table }: { table: SoloTable }) {
  const face = useClient().identity.savedAvatar()?.avatar;
  const [round, replay, stats] = [table.round.value, replayOf(table), useStats()];
  const [race, run] = [replay.race, runViewOf(table.run.value)];
  const isKept = useIsKept(round);
  const time = clockTime(round.time, round.seconds ? 0 : 1);
  const figures = {
    [t("Sets")]: run.sets,
    [t("Time")]: time,
    [t("Hints")]: run.hints ?? 0,
    [t("Misses")]: run.misses ?? 0,
    ...(round.pauses && { [t("Pauses")]: round.pauses }),
  };
  // One that was given up here may have been counted as another device finished it.
  const isFresh = run.status !== "gave_up" && steadyTime() - round.at < FRESH_FOR;
  const { triumphs = [], notes = [] } = round.refusal
    ? {}
    : recordsOf(lineOf(round), stats, isFresh);
  const playAnew = () => navigate(gamePath(race), { state: { again: true } });
  // A deal that was given up is worth another try. One that was cleared could set no record.
  const onAgain = () =>
    run.status === "gave_up" && isOfKnownDeal(round)
      ? playAnew()
      : playMode(race.rules.mode, round.seconds);
  const won = triumphs.length > 0;
  const solvedDaily = !!race.day && run.status === "finished";
  const again = (
    <button type="button" class={solvedDaily ? undefined : "primary"} onClick={onAgain}>
      {t("Play again")}
    </button>
  );
  const shares = (
    <ShareButton round={round} race={race} run={run} time={time} primary={solvedDaily} />
  );

  return (
    <Screen
      kind="page"
      title={race.day ? dayName(race.day) : t("Results")}
      footer={
        <>
          <div class="row wraps whole second-actions">
            {run.sets > 0 && (
              <ReviewButton replay={race.replay}>
                <div class="review stack">
                  <Review
                    replay={replay}
                    seats={bySeat(face ? [{ seat: SEAT, name: "", avatar: face }] : [])}
                  />
                </div>
              </ReviewButton>
            )}
            {solvedDaily ? again : shares}
            <More>
              {isKept && (
                <p class="muted small">{t("Replays and challenges need a connection.")}</p>
              )}
              <ChallengeButton replay={replay} />
              <button
                type="button"
                disabled={!race.replay}
                onClick={() => navigate(pathTo("replay", race.replay ?? ""))}
              >
                {t("Replay")}
              </button>
              {solvedDaily && (
                <button type="button" onClick={playAnew}>
                  {t("Solve it again")}
                </button>
              )}
              <button type="button" onClick={() => navigate(pathTo(race.day ? "days" : "today"))}>
                {race.day ? t("Past puzzles") : t("Daily puzzle")}
              </button>
              <Modes race={race} />
              <RaceLinks />
              <GameLink race={race} />
              <RecoveryOffer />
            </More>
          </div>
          {solvedDaily ? shares : again}
        </>
      }
    >
      <section class="outcome vstack" aria-label={t("Results")}>
        {won && <Confetti />}
        <Hero face={face} headline={headlineOf(race, run)} won={won}>
          <div aria-live="polite">
            {triumphs.map((words) => (
              <p key={words} class="praise">
                {words}
              </p>
            ))}
            {notes.length > 0 && <p class="muted small">{notes.join(" ")}</p>}
            {tappedIn.value && (
              <p class="muted small">
                {t("A round alone counts for this device, and not for a pupil's name.")}
              </p>
            )}
            <Delivery round={round} isKept={isKept} />
          </div>
        </Hero>
        <div class="panel">
          <Figures figures={figures} />
        </div>
        {race.day && round.counted && <GroupPlaces day={race.day} />}
        {run.status !== "finished" && <MissedSet />}
        {race.day && <NextPuzzle day={race.day} isTodaySolved={stats.days.includes(stats.today)} />}
      </section>
    </Screen>
  );
}

/** Whether the round waits for a server that is out of reach, too busy or unable to store it. */
function useIsKept({ counted, refusal }: HeldRound) {
  const isOnline = useClient().connection.status.value === "online";
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), COUNTED_WITHIN);
    return () => clearTimeout(timer);
  }, []);
  return !counted && !refusal && (!isOnline || isLate);
}

/** What became of the round at the server, unless it is counted or about to be. */
function Delivery({ round, isKept }: { round: HeldRound; isKept: boolean }) {
  if (round.refusal)
    return (
      <p class="bad small" role="alert">
        {t("This round was not counted.")} {reasonOf(round.refusal)}
      </p>
    );
  if (!isKept) return null;
  return unsaved.has(round.id) ? (
    <p class="bad small">{t("This browser could not save the round. Keep this page open.")}</p>
  ) : (
    <p class="muted small">{t("Kept here until the server has it.")}</p>
  );
}

function NextPuzzle({ day, isTodaySolved }: { day: string; isTodaySolved: boolean }) {
  useNow(1000);
  const [openedOn] = useState(today);
  if (!isTodaySolved)
    return (
      day === openedOn &&
      day !== today() && (
        <p>
          <a href={pathTo("today")}>{t("A new puzzle is out.")}</a>
        </p>
      )
    );
  const time = <b class="clock ltr">{clockTime(untilTomorrow() + 999, 0)}</b>;
  return <p class="muted">{rich("Next puzzle in {time}", { time })}</p>;
}

function headlineOf({ rules }: RaceView, { status, sets }: RunView): string {
  if (status === "gave_up") return t("You gave up");
  if (rules.seconds)
    return sets
      ? t("{sets} in {time}", { sets: setsOf(sets), time: minutesOf(rules.seconds) })
      : t("Time is up");
  if (status !== "finished") return t("The round is over");
  return rules.mode === "puzzle" ? t("Puzzle solved") : t("No sets left. Well played!");
}

interface ShareProps {
  round: HeldRound;
  race: RaceView;
  run: RunView;
  time: string;
  primary: boolean;
}

function ShareButton({ round, race, run, time, primary }: ShareProps) {
  const publicUrl = usePublicUrl();
  const name = race.day
    ? t("daily puzzle, {day}", { day: dayName(race.day) })
    : rulesName(race.rules);
  const values = { sets: setsOf(run.sets), time };
  const outcome =
    run.status === "gave_up"
      ? t("Gave up after {sets} in {time}", values)
      : t("{sets} in {time}", values);
  const lines = [
    `${NAME}, ${name}`,
    round.seen ? `🔁 ${t("Not a first attempt")}` : race.day && pictureOfPuzzle(round.moves),
    seriesOf([
      outcome,
      missesOf(run.misses ?? 0),
      hintsOf(run.hints ?? 0),
      ...(round.pauses ? [pausesOf(round.pauses)] : []),
    ]),
    publicUrl(gamePath(race)),
  ];
  const send = () => share(lines.filter(Boolean).join("\n"), t("Result copied."));
  return (
    <button type="button" class={primary ? "primary" : undefined} onClick={send}>
      {t("Share")}
    </button>
  );
}
