// A finished race at its own address: played again in the spectator's view, or reviewed.

import { useEffect, useState } from "preact/hooks";
import { ClockFace } from "../../game/play/Clock";
import { Primer } from "../../game/play/Primer";
import { endingOf, lengthOf } from "../../game/review/outcome";
import { CloseParts, Parts } from "../../game/review/Parts";
import { RaceReview } from "../../game/review/RaceReview";
import { ChallengeButton } from "../../game/review/Review";
import { runsAt } from "../../game/review/standings";
import { isLarge } from "../../game/track/lanes";
import { sidesOf } from "../../game/track/sides";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { roomPath } from "../../net/navigation";
import { bySeat, castOf, fieldOf, isSeen } from "../../net/roomStore";
import { type ApiError, reasonOf } from "../../platform/i18n/errors";
import { clockTime } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { decimal, rulesName } from "../../platform/i18n/words";
import { navigate, route } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import {
  FORMATS,
  type Frame,
  MAX_FOLLOWED,
  type RaceView,
  type Replay as Recording,
} from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { showError } from "../../ui/toast";
import { keepDeal } from "../room/lobby/configure";
import { Arena, type Following, useFollowing } from "./Arena";
import "./Replay.css";

const SPEEDS = [0.5, 1, 2, 4, 8];
const TICK = 50;
const END_PAUSE = 1000;

export function Replay({ id }: { id: string }) {
  const following = useFollowing();
  // The first answer has the order of places, from which the leaders' tracks are asked for.
  const [order, setOrder] = useState<number[]>([]);
  const seats = following.chosen.length
    ? [...new Set([...following.chosen, ...order])].slice(0, MAX_FOLLOWED)
    : [];
  const [no_spoilers, setNoSpoilers] = useState(true);
  const { answer, error } = useQuery({ type: "get_replay", id, seats, no_spoilers });
  useEffect(() => setOrder(sidesOf(answer?.runs ?? []).map((run) => run.seat)), [answer]);
  if (error?.key === "replay_spoils")
    return <Spoiler warning={error} onWatch={() => setNoSpoilers(false)} />;
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={t("Replay")} />;
  return route.value.state.review?.part === "review" ? (
    <Reviewed replay={answer} />
  ) : (
    <Player replay={answer} following={following} />
  );
}

/** Watching a daily puzzle uses up one's first attempt at it. */
const Spoiler = ({ warning, onWatch }: { warning: ApiError; onWatch(): void }) => (
  <Screen kind="page" title={t("Replay")}>
    <section class="panel problem stack">
      <p>{reasonOf(warning)}</p>
      <a class="button primary" href={pathTo("day", String(warning.values?.day))}>
        {t("Play it")}
      </a>
      <button type="button" onClick={onWatch}>
        {t("Watch")}
      </button>
    </section>
  </Screen>
);

/** A replay's link alone does not give away its match's report. */
const idsOf = ({ race, round }: Recording) => ({
  replay: race.replay,
  match: route.value.state.review?.match ?? (round?.sets ? round.match : null),
});

function Reviewed({ replay }: { replay: Recording }) {
  const { race, runs, seats, you } = replay;
  return (
    <Screen kind="page" title={t("Review")} corner={<CloseParts />}>
      <Parts shown="review" {...idsOf(replay)} />
      <RaceReview
        race={race}
        runs={fieldOf(race, bySeat(runs))}
        replay={replay}
        seats={castOf(seats)}
        you={you}
      />
    </Screen>
  );
}

function Player({ replay, following }: { replay: Recording; following: Following }) {
  const publicUrl = usePublicUrl();
  const { race, teams = [], tracks, you } = replay;
  const start = race.starts_at ?? 0;
  const duration = durationOf(replay);
  const length = Math.ceil((duration + END_PAUSE) / 100) * 100;
  const seats = castOf(replay.seats);
  const [time, setTime] = useState(0);
  const [paused, setPaused] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [showSets, setShowSets] = useState(false);
  const ended = time >= length;
  const elapsed = Math.min(time, duration);
  const playing = !paused && !ended;

  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const step = (performance.now() - last) * speed;
      last = performance.now();
      setTime((old) => Math.min(old + step, length));
    }, TICK);
    return () => clearInterval(timer);
  }, [playing, speed, length]);

  const field = fieldOf(race, bySeat(replay.runs));
  const ending = endingOf(race, field, seats);
  const isCrowd = isLarge(field.length);
  const leaders = sidesOf(replay.runs)
    .filter((run) => run.sets || !isCrowd)
    .map(({ seat }) => seat);
  const wanted = [...following.chosen, you, ...leaders];
  const sideOf = (seat: number) => replay.runs.find((run) => run.seat === seat)?.side ?? seat;
  const runs = ended ? field : runsAt(field, time, start);
  const shown = [...new Set(wanted)]
    .filter((seat) => runs.some((run) => run.seat === seat))
    .flatMap((seat) => tracks.find((track) => track.seat === seat) ?? [])
    .filter(
      ({ seat }, index, all) =>
        all.findIndex((each) => sideOf(each.seat) === sideOf(seat)) === index,
    )
    .slice(0, FORMATS[race.rules.format].one_table ? 1 : following.tables)
    .sort((a, b) => a.seat - b.seat);
  const tables = shown.map(({ frames }) => {
    const { board, sets } = frames.findLast(({ at }) => at <= start + time) ?? (frames[0] as Frame);
    const miss = replay.misses?.findLast(({ at }) => at <= start + time) ?? board.miss;
    return { board: { ...board, miss }, sets: showSets ? sets : undefined };
  });
  const toggle = () => {
    if (ended) setTime(0);
    setPaused(playing);
  };

  return (
    <Screen
      kind="watch"
      title={t("Replay")}
      corner={
        <>
          <ClockFace time={race.rules.seconds ? race.rules.seconds * 1000 - elapsed : elapsed} />
          <CloseParts />
        </>
      }
      footer={
        <div class="transport hstack">
          <button type="button" class="primary" onClick={toggle}>
            {playing ? t("Pause") : t("replay|Play")}
          </button>
          <input
            type="range"
            aria-label={t("Position")}
            aria-valuetext={clockTime(time, 0)}
            max={length}
            step={100}
            value={time}
            onInput={(event) => setTime(event.currentTarget.valueAsNumber)}
          />
          <select
            aria-label={t("Speed")}
            value={speed}
            onChange={(event) => setSpeed(Number(event.currentTarget.value))}
          >
            {SPEEDS.map((each) => (
              <option key={each} value={each}>
                {decimal(each)}×
              </option>
            ))}
          </select>
          <button
            type="button"
            class={showSets ? "on" : undefined}
            aria-pressed={showSets}
            onClick={() => setShowSets(!showSets)}
          >
            {t("Show sets")}
          </button>
        </div>
      }
    >
      <Parts shown="replay" {...idsOf(replay)} />
      {ended && ending && (
        <p class="own-state cluster" role="status" aria-label={t("Status")}>
          {ending}
        </p>
      )}
      {!!replay.paused?.length && (
        <p class="own-state cluster">{t("This round was paused on the way.")}</p>
      )}
      <Primer />
      <Arena
        race={race}
        seats={seats}
        runs={runs}
        teams={ended ? teams : teams.map(({ team }) => ({ team })).sort((a, b) => a.team - b.team)}
        over={ended}
        tables={tables}
        now={start + time}
        you={null}
        following={following}
        discreet={isCrowd}
        idle={<span class="muted">{rulesName(race.rules)}</span>}
        // Who led at a past moment cannot be told from the final leaders alone.
        news={ended || field.every(isSeen) ? "" : t("The other racers' runs are private.")}
      >
        <div class="row wraps">
          <button
            type="button"
            class="quiet"
            onClick={() => share(publicUrl(location.pathname), t("Replay link copied."))}
          >
            {t("Share")}
          </button>
          <PlayThisDeal race={race} />
          <ChallengeButton replay={replay} />
        </div>
      </Arena>
    </Screen>
  );
}

/** To the last move, or to the end if the host or the clock cut the race short while it went on. */
function durationOf({ race, runs, tracks }: Recording): number {
  const start = race.starts_at ?? 0;
  const cutShort = race.end_reason === "host" || race.end_reason === "time";
  const moments = [
    cutShort ? start + lengthOf(race) : start,
    ...runs.map((run) => run.gave_up_at ?? start + (run.times.at(-1) ?? 0)),
    ...tracks.map(({ frames }) => frames.at(-1)?.at),
  ];
  return Math.max(...moments.map((moment) => moment ?? start)) - start;
}

/** A solo round lays the deck out in order. A format that does not needs a room for its cards. */
function PlayThisDeal({ race }: { race: RaceView }) {
  const { deal, rules } = race;
  const { identity, session } = useClient();
  const playInRoom = () =>
    session.join(
      { type: "create", name: identity.savedName() },
      {
        onJoined(code) {
          session.command({ type: "configure", ...rules, deal }).catch(showError);
          keepDeal(code, deal ?? "");
          navigate(roomPath(code, true));
        },
        onRefused: showError,
      },
    );
  return FORMATS[rules.format].sweeps ? (
    <button type="button" class="quiet" onClick={playInRoom}>
      {t("Play this deal")}
    </button>
  ) : (
    <a class="button quiet" href={gamePath(race)}>
      {t("Play this deal")}
    </a>
  );
}
