// The results of a solo round.

import { Figures } from "../../game/review/Figures";
import { Hero } from "../../game/review/Hero";
import { lengthOf } from "../../game/review/outcome";
import { ReviewButton } from "../../game/review/Parts";
import { ChallengeButton, MissedSet, Review } from "../../game/review/Review";
import { useNow, useQuery } from "../../net/hooks";
import { playMode } from "../../net/navigation";
import { clockTime, dayName, missesOf, seriesOf, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { hintsOf, minutesOf, rulesName } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import type { Avatar as Look, RaceView, Replay, Round, RunView } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { More } from "../../ui/More";
import { Loading, NAME, Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { RecoveryOffer } from "../devices/Recovery";
import { GameLink } from "./GameLink";
import { GroupPlaces } from "./GroupPlaces";
import { Modes } from "./Modes";
import { pictureOfPuzzle } from "./picture";
import { RaceLinks } from "./RaceLinks";
import { recordsOf } from "./records";

export interface ResultsProps {
  race: RaceView;
  run: RunView;
  face?: Look;
  onAgain(): void;
}

export function SoloResults({ race, run, face, onAgain }: ResultsProps) {
  const replay = useQuery({ type: "get_replay", id: race.replay ?? "" }).answer;
  const stats = useQuery({ type: "get_stats" }).answer;
  const time = clockTime(run.time ?? lengthOf(race), race.rules.seconds ? 0 : 1);
  const figures = {
    [t("Sets")]: run.sets,
    [t("Time")]: time,
    [t("Hints")]: run.hints ?? 0,
    [t("Misses")]: run.misses ?? 0,
  };
  const { triumphs = [], notes = [] } =
    (stats && replay?.round && recordsOf(replay.round, stats)) ?? {};
  const won = triumphs.length > 0;
  const solvedDaily = !!race.day && run.status === "finished";
  const again = (
    <button type="button" class={solvedDaily ? undefined : "primary"} onClick={onAgain}>
      {t("Play again")}
    </button>
  );
  const shares = (
    <ShareButton race={race} run={run} replay={replay} time={time} primary={solvedDaily} />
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
                <div class="review stack">{replay && <Review replay={replay} />}</div>
              </ReviewButton>
            )}
            {solvedDaily ? again : shares}
            <More>
              {replay && <ChallengeButton replay={replay} />}
              <button type="button" onClick={() => navigate(pathTo("replay", race.replay ?? ""))}>
                {t("Replay")}
              </button>
              {solvedDaily && (
                <button
                  type="button"
                  onClick={() =>
                    navigate(gamePath(race), { state: { day: race.day ?? undefined } })
                  }
                >
                  {t("Solve it again")}
                </button>
              )}
              <button type="button" onClick={() => navigate(pathTo(race.day ? "days" : "today"))}>
                {race.day ? t("Past puzzles") : t("Daily puzzle")}
              </button>
              <Modes race={race} />
              <RaceLinks />
              <GameLink race={race} />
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
          </div>
        </Hero>
        <div class="panel">
          <Figures figures={figures} />
        </div>
        {race.day && <GroupPlaces day={race.day} refresh={!replay} />}
        {run.status !== "finished" && <MissedSet />}
        {race.day && stats?.days.includes(stats.today) && (
          <NextPuzzle at={stats.next_day_at ?? 0} />
        )}
      </section>
      <RecoveryOffer />
    </Screen>
  );
}

/** The results of a daily puzzle that was solved earlier, perhaps on another device. */
export function Solved({ round }: { round: Round }) {
  const { answer, error } = useQuery({ type: "get_replay", id: round.replay });
  const run = answer?.runs[0];
  if (error) return <ErrorScreen error={error} />;
  if (!run) return <Loading title={t("Daily puzzle")} />;
  return (
    <SoloResults
      race={answer.race}
      run={run}
      face={answer.seats[0]?.avatar}
      onAgain={() => playMode("puzzle")}
    />
  );
}

function NextPuzzle({ at }: { at: number }) {
  const left = at - useNow(1000, at);
  if (left <= 0)
    return (
      <p>
        <a href={pathTo("today")}>{t("A new puzzle is out.")}</a>
      </p>
    );
  return (
    <p class="muted">
      {rich("Next puzzle in {time}", { time: <b class="clock ltr">{clockTime(left + 999, 0)}</b> })}
    </p>
  );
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

interface ShareProps extends Pick<ResultsProps, "race" | "run"> {
  /** It tells whether this was a first attempt, so nothing is shared without it. */
  replay?: Replay;
  time: string;
  primary: boolean;
}

function ShareButton({ race, run, replay, time, primary }: ShareProps) {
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
    replay?.seen_before
      ? `🔁 ${t("Not a first attempt")}`
      : race.day && pictureOfPuzzle(run.times, replay?.tracks[0]?.frames ?? []),
    seriesOf([outcome, missesOf(run.misses ?? 0), hintsOf(run.hints ?? 0)]),
    publicUrl(gamePath(race)),
  ];
  const send = () => share(lines.filter(Boolean).join("\n"), t("Result copied."));
  return (
    <button type="button" class={primary ? "primary" : undefined} disabled={!replay} onClick={send}>
      {t("Share")}
    </button>
  );
}
