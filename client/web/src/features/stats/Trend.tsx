// How a player's pace has moved over their latest rounds of one mode.

import { useState } from "preact/hooks";
import { paceOf } from "../../game/review/praise";
import { t } from "../../platform/i18n/i18n";
import { dateOf, roundsOf, seconds } from "../../platform/i18n/words";
import { MODES, type Round, type Rules } from "../../protocol.gen";
import { Choice } from "../../ui/fields";

/** How many rounds the line averages. */
const WINDOW = 5;
const [LEFT, RIGHT, TOP, BOTTOM] = [40, 322, 10, 104];

const mean = (numbers: number[]) => numbers.reduce((sum, each) => sum + each, 0) / numbers.length;

export function Trend({ recent }: { recent: readonly Round[] }) {
  const finished = recent.filter((round) => paceOf(round) !== null);
  const modes = [...new Set(finished.map((round) => round.rules.mode))];
  const [chosen, setChosen] = useState<Rules["mode"] | null>(null);
  const mode = modes.find((each) => each === chosen) ?? modes[0];
  if (!mode) return null;

  // Time for each set, so that a short race and a whole deck can share a line.
  const rounds = finished.filter((round) => round.rules.mode === mode).reverse();
  const paces = rounds.map((round) => paceOf(round) ?? 0);
  const rolling = paces.map((_, index) =>
    mean(paces.slice(Math.max(0, index + 1 - WINDOW), index + 1)),
  );
  const dateAt = (index: number) =>
    dateOf(rounds[index]?.started_at ?? 0, { day: "numeric", month: "short" });
  const [middle, last] = [Math.floor(rounds.length / 2), rounds.length - 1];
  const most = Math.ceil(Math.max(1, ...paces) / 2000) * 2000;
  const y = (pace: number) => BOTTOM - ((BOTTOM - TOP) * pace) / most;
  const x = (index: number) =>
    LEFT + (RIGHT - LEFT) * (paces.length > 1 ? index / (paces.length - 1) : 0.5);
  const summary = t("Trend. From {first} to {last} a set, over {rounds}.", {
    first: seconds(rolling[0] ?? 0),
    last: seconds(rolling.at(-1) ?? 0),
    rounds: roundsOf(paces.length),
  });

  return (
    <section class="panel paper">
      <Choice
        label={t("Time for each set")}
        value={mode}
        onChange={setChosen}
        options={modes.map((value) => ({ value, label: MODES[value].title() }))}
      />
      <svg class="chart ltr" viewBox="0 0 330 122" role="img" aria-label={summary}>
        {[0, most / 2, most].map((pace) => (
          <g key={pace} class="axis">
            <path d={`M${LEFT} ${y(pace)}H${RIGHT}`} />
            <text x={LEFT - 8} y={y(pace) + 3} text-anchor="end">
              {t("{seconds}\u00a0s", { seconds: pace / 1000 })}
            </text>
          </g>
        ))}
        <g class="axis">
          <text x={x(0)} y="118" text-anchor={last ? "start" : "middle"}>
            {dateAt(0)}
          </text>
          {new Set([0, middle, last].map(dateAt)).size === 3 && (
            <text x={x(middle)} y="118" text-anchor="middle">
              {dateAt(middle)}
            </text>
          )}
          {last > 0 && (
            <text x={RIGHT} y="118" text-anchor="end">
              {dateAt(last)}
            </text>
          )}
        </g>
        <g class="line">
          <path d={`M${rolling.map((pace, index) => `${x(index)} ${y(pace)}`).join(" L")}`} />
          {paces.map((pace, index) => (
            <circle key={index} cx={x(index)} cy={y(pace)} r="2.5" opacity=".4" />
          ))}
        </g>
      </svg>
      <p class="muted">
        {t("Each dot is a round. The line is the mean of the last {rounds}.", { rounds: WINDOW })}
      </p>
    </section>
  );
}
