// The running clock and the set counter.

import { useNow } from "../../net/hooks";
import { clockTime, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { FORMATS, MODES, type RaceView } from "../../protocol.gen";
import { classes } from "../../ui/classes";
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
  const isTimed = MODES[race.rules.mode].timed && FORMATS[race.rules.format].ranks;
  return isTimed ? <ClockFace time={stoppedAt ?? time} /> : null;
}

export const Counter = ({ sets, target }: { sets: number; target?: number | null }) => (
  <span class="pill counter">
    <span key={sets} class={sets ? "ticks" : undefined}>
      {target ? t("{sets} of {target}", { sets, target }) : setsOf(sets)}
    </span>
  </span>
);
