// What counts down in a race: the seconds to its start, and the time left once someone has finished.

import { useEffect } from "preact/hooks";
import { useNow, useNowUntil } from "../../net/hooks";
import { clockTime } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { COUNTDOWN } from "../../protocol.gen";
import { playCue } from "./feedback";
import "./Countdown.css";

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
