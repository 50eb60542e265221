// How a player's pace has moved over their latest rounds of one mode.

import { useState } from "preact/hooks";
import { t } from "../../lib/i18n";
import { roundsOf, seconds } from "../../lib/words";
import { MODES, type Round, type Rules } from "../../protocol.gen";
import { paceOf } from "../../review/praise";
import { Choice } from "../../ui/fields";

const [LEFT, RIGHT, TOP, BOTTOM] = [40, 322, 10, 104];

export function Trend({ recent }: { recent: readonly Round[] }) {
  const finished = recent.filter((round) => paceOf(round) !== null);
  const modes = [...new Set(finished.map((round) => round.rules.mode))];
  const [chosen, setChosen] = useState<Rules["mode"] | null>(null);
  const mode = modes.find((each) => each === chosen) ?? modes[0];
  if (!mode) return null;

  // Time for each set, so that a short race and a whole deck can share a line.
  const paces = finished
    .filter((round) => round.rules.mode === mode)
    .map((round) => paceOf(round) ?? 0)
    .reverse();
  const most = Math.ceil(Math.max(1, ...paces) / 2000) * 2000;
  const y = (pace: number) => BOTTOM - ((BOTTOM - TOP) * pace) / most;
  const x = (index: number) =>
    LEFT + (RIGHT - LEFT) * (paces.length > 1 ? index / (paces.length - 1) : 0.5);
  const summary = t("Trend. From {first} to {last} a set, over {rounds}.", {
    first: seconds(paces[0] ?? 0),
    last: seconds(paces.at(-1) ?? 0),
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
      <svg class="chart" viewBox="0 0 330 122" role="img" aria-label={summary}>
        {[0, most / 2, most].map((pace) => (
          <g key={pace} class="axis">
            <path d={`M${LEFT} ${y(pace)}H${RIGHT}`} />
            <text x={LEFT - 8} y={y(pace) + 3} text-anchor="end">
              {t("{seconds}\u00a0s", { seconds: pace / 1000 })}
            </text>
          </g>
        ))}
        <g class="axis">
          <text x={LEFT} y="118">
            {t("older")}
          </text>
          <text x={RIGHT} y="118" text-anchor="end">
            {t("newer")}
          </text>
        </g>
        <g class="line">
          <path d={`M${paces.map((pace, index) => `${x(index)} ${y(pace)}`).join(t("L"))}`} />
          {paces.map((pace, index) => (
            <circle key={index} cx={x(index)} cy={y(pace)} r="2.5" />
          ))}
        </g>
      </svg>
    </section>
  );
}
