// The results card of a solo round.

import type { ComponentChildren } from "preact";
import { clockTime, count, dayName } from "../../lib/format";
import { navigate } from "../../lib/router";
import { gamePath, pathTo } from "../../lib/routes";
import { MODES, type RaceView, type Round, type RunView, type Stats } from "../../protocol.gen";
import { Figures } from "../../review/Figures";
import { useFocusOnMount } from "../../review/focus";
import { ChallengeButton, MissedSet, Review } from "../../review/Review";
import { useRoomStore } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { RaceLinks } from "./RaceLinks";

export interface ResultsProps {
  race: RaceView;
  tabs: ComponentChildren;
  onAgain(): void;
}

const NO_BEST = {
  hinted: "A round with a hint sets no best time.",
  seen: "You had seen this deal before, so it sets no best time.",
};

export function SoloResults({ race, tabs, onAgain }: ResultsProps) {
  const { myRun } = useRoomStore();
  const publicUrl = usePublicUrl();
  const run = myRun.value as RunView;
  const replay = useQuery({ type: "get_replay", id: race.replay ?? "" }).answer;
  const stats = useQuery({ type: "get_stats" }).answer;
  const time = run.time ?? (race.ended_at ?? 0) - (race.starts_at ?? 0);
  const solved = race.rules.mode === "puzzle" ? "Puzzle solved" : "No sets left. Well played!";
  const figures = { Sets: run.sets, Time: clockTime(time), Hints: run.hints, Misses: run.misses };
  const name = race.day ? `daily puzzle, ${dayName(race.day)}` : MODES[race.rules.mode].title;
  const tally = [count(run.misses, "miss", "misses"), count(run.hints, "hint")].join(", ");
  const gaveUp = run.status === "finished" ? "" : "Gave up after ";
  const summary = `Attribute Match, ${name}\n${gaveUp}${count(run.sets, "set")} in ${clockTime(time)}, ${tally}`;

  return (
    <Screen
      kind="page"
      title="Results"
      footer={
        <>
          <button
            type="button"
            onClick={() => navigate(race.day ? pathTo("days") : pathTo("today"))}
          >
            {race.day ? "Past puzzles" : "Daily puzzle"}
          </button>
          <button type="button" class="primary" onClick={onAgain}>
            Play again
          </button>
        </>
      }
    >
      {tabs}
      <section class="panel results" aria-label="Results">
        <h2 ref={useFocusOnMount()} tabIndex={-1}>
          {run.status === "finished" ? solved : "You gave up"}
        </h2>
        <Figures figures={figures} />
        {stats && replay?.round && <Records round={replay.round} stats={stats} />}
        <MissedSet />
        <div class="row wraps">
          <button
            type="button"
            onClick={() => share(`${summary}\n${publicUrl(gamePath(race))}`, "Result")}
          >
            Share
          </button>
          <button type="button" onClick={() => navigate(pathTo("replay", race.replay ?? ""))}>
            Replay
          </button>
          {replay && <ChallengeButton replay={replay} />}
        </div>
        <p class="muted">
          Deal code <code>{race.deal}</code>
        </p>
      </section>
      {replay && <Review replay={replay} />}
      <RaceLinks />
    </Screen>
  );
}

function Records({ round, stats }: { round: Round; stats: Stats }) {
  const best = stats.bests.find(({ mode }) => mode === round.rules.mode);
  const why = round.no_best === "hinted" || round.no_best === "seen" ? NO_BEST[round.no_best] : "";
  return (
    <>
      {best?.replay === round.replay ? (
        <p class="good">
          <b>A new best time!</b>
        </p>
      ) : (
        (best || why) && (
          <p class="muted">
            {why} {best && `Your best is ${clockTime(best.time)}.`}
          </p>
        )
      )}
      {round.day && stats.streak > 0 && <p>Daily streak: {count(stats.streak, "day")}.</p>}
    </>
  );
}
