// The running clock, the countdown before it, and the set counter.

import { useEffect } from "preact/hooks";
import { clockTime, count } from "../lib/format";
import { COUNTDOWN, MODES, type RaceView } from "../protocol.gen";
import { useNow, useNowUntil } from "../state/hooks";
import { playCue } from "./feedback";

export const ClockFace = ({ time }: { time: number }) => (
  <span class="clock" role="timer" aria-label="Clock" translate={false}>
    {clockTime(time)}
  </span>
);

export function Clock({ race, stoppedAt }: { race: RaceView; stoppedAt?: number | null }) {
  const now = useNow(100, race.starts_at ?? 0);
  if (!MODES[race.rules.mode].timed) return null;
  return <ClockFace time={stoppedAt ?? (race.ended_at ?? now) - (race.starts_at ?? now)} />;
}

export function Countdown({ until }: { until: number }) {
  const now = useNowUntil(() => [3, 2, 1, 0].map((second) => until - second * 1000));
  const left = Math.min(Math.ceil((until - now) / 1000), COUNTDOWN / 1000);
  useEffect(() => {
    if (left >= 0) playCue(left > 0 ? "count" : "go");
  }, [left]);
  return (
    <div class="countdown" aria-live="assertive">
      {left > 0 && <b key={left}>{left}</b>}
    </div>
  );
}

/** How long those behind the winner have left. */
export function TimeLeft({ until }: { until: number }) {
  const now = useNow(1000, until);
  return <b class="time-left">{clockTime(until - now + 999, 0)} left</b>;
}

export const Counter = ({ sets }: { sets: number }) => (
  <span class="pill counter">
    <span key={sets} class={sets ? "ticks" : undefined}>
      {count(sets, "set")}
    </span>
  </span>
);
