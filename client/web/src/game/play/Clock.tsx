// The running clock, the countdown before it, and the set counter.

import { useEffect } from "preact/hooks";
import { useNow, useNowUntil } from "../../net/hooks";
import { clockTime, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { COUNTDOWN, MODES, type RaceView } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { playCue } from "./feedback";
import "./Clock.css";

/** How long before the end a clock that counts down stands out. */
export const LAST_SECONDS = 10_000;

export const ClockFace = ({ time, down }: { time: number; down?: boolean }) => (
  <span
    class={classes("clock ltr", { down, ending: down && time <= LAST_SECONDS })}
    role="timer"
    aria-label={t("Clock")}
    translate={false}
  >
    {down ? clockTime(time + 999, 0) : clockTime(time)}
  </span>
);

/** Against the clock it counts down, in whole seconds. */
export function Clock({ race, stoppedAt }: { race: RaceView; stoppedAt?: number | null }) {
  const length = (race.rules.seconds ?? 0) * 1000;
  const now = useNow(length ? 1000 : 100, race.starts_at ?? 0);
  const time = Math.max(0, (race.ended_at ?? now) - (race.starts_at ?? now));
  if (length) return <ClockFace time={length - time} down />;
  return MODES[race.rules.mode].timed ? <ClockFace time={stoppedAt ?? time} /> : null;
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
  return <b class="time-left">{t("{time} left", { time: clockTime(until - now + 999, 0) })}</b>;
}

export const Counter = ({ sets, target }: { sets: number; target?: number | null }) => (
  <span class="pill counter">
    <span key={sets} class={sets ? "ticks" : undefined}>
      {target ? t("{sets} of {target}", { sets, target }) : setsOf(sets)}
    </span>
  </span>
);
