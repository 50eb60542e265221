// A finished race, played again in the spectator's view.

import { useEffect, useState } from "preact/hooks";
import { clockTime, rulesName } from "../../lib/format";
import { pathTo } from "../../lib/routes";
import { bySeat } from "../../net/roomStore";
import { ClockFace } from "../../play/Clock";
import { FORMATS, type Frame, MAX_FOLLOWED, type Replay as Recording } from "../../protocol.gen";
import { ChallengeButton } from "../../review/Review";
import { runsAt } from "../../review/standings";
import { useQuery } from "../../state/hooks";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { Arena, type Following, useFollowing } from "../../watch/Arena";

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
  const { answer, error } = useQuery({ type: "get_replay", id, seats });
  useEffect(() => setOrder(answer?.runs.map((run) => run.seat) ?? []), [answer]);
  if (error) return <ErrorScreen error={error} />;
  return answer ? <Player replay={answer} following={following} /> : <Loading title="Replay" />;
}

function Player({ replay, following }: { replay: Recording; following: Following }) {
  const publicUrl = usePublicUrl();
  const { race, tracks, you } = replay;
  const start = race.starts_at ?? 0;
  const lastFrames = tracks.map(({ frames }) => (frames.at(-1)?.at ?? start) - start);
  const length =
    Math.ceil(
      (Math.max(...replay.runs.map((run) => run.times.at(-1) ?? 0), ...lastFrames) + END_PAUSE) /
        100,
    ) * 100;
  const [time, setTime] = useState(0);
  const [paused, setPaused] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [showSets, setShowSets] = useState(false);
  const ended = time >= length;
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

  const wanted = [...following.chosen, you, ...tracks.map(({ seat }) => seat)];
  const shown = [...new Set(wanted)]
    .flatMap((seat) => tracks.find((track) => track.seat === seat) ?? [])
    .slice(0, FORMATS[race.rules.format].shared ? 1 : following.tables)
    .sort((a, b) => a.seat - b.seat);
  const tables = shown.map(({ frames }) => {
    const { board, sets } = frames.findLast(({ at }) => at <= start + time) ?? (frames[0] as Frame);
    return { board, sets: showSets ? sets : undefined };
  });
  const toggle = () => {
    if (ended) setTime(0);
    setPaused(playing);
  };

  return (
    <Screen
      kind="watch"
      title={`Replay · ${rulesName(race.rules)}`}
      corner={<ClockFace time={time} />}
      footer={
        <div class="transport">
          <button type="button" class="primary" onClick={toggle}>
            {playing ? "Pause" : "Play"}
          </button>
          <input
            type="range"
            aria-label="Position"
            aria-valuetext={clockTime(time, 0)}
            max={length}
            step={100}
            value={time}
            onInput={(event) => setTime(event.currentTarget.valueAsNumber)}
          />
          <select
            aria-label="Speed"
            value={speed}
            onChange={(event) => setSpeed(Number(event.currentTarget.value))}
          >
            {SPEEDS.map((each) => (
              <option key={each} value={each}>
                {each}×
              </option>
            ))}
          </select>
          <button
            type="button"
            class={showSets ? "on" : undefined}
            aria-pressed={showSets}
            onClick={() => setShowSets(!showSets)}
          >
            Show sets
          </button>
        </div>
      }
    >
      <Arena
        race={race}
        seats={bySeat(replay.seats)}
        runs={ended ? replay.runs : runsAt(replay.runs, time)}
        tables={tables}
        now={start + time}
        you={null}
        following={following}
      >
        <div class="row wraps">
          <button
            type="button"
            class="quiet"
            onClick={() => share(publicUrl(location.pathname), "Replay link")}
          >
            Share
          </button>
          <a class="button quiet" href={pathTo("deal", race.deal ?? "")}>
            Play this deal
          </a>
          <ChallengeButton replay={replay} />
        </div>
      </Arena>
    </Screen>
  );
}
