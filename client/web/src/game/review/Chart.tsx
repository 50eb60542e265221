// Progress over time: a line in their own color for each of the leaders and the reader.

import { isSeen, seatName } from "../../net/roomStore";
import { clockTime, seriesOf, setsOf } from "../../platform/i18n/format";
import { isolated, locale, t } from "../../platform/i18n/i18n";
import type { RunView } from "../../protocol.gen";
import { colorOf, pictureOf } from "../../ui/Avatar";
import { mayShowPlace } from "../track/lanes";
import { labelOf } from "../track/marks";
import type { Cast } from "./Name";
import { leadChanges, ranked } from "./standings";
import "./Chart.css";

const [LEFT, RIGHT, TOP, BOTTOM] = [34, 214, 10, 132];
const LINES = 5;
const LABEL_GAP = 14;
const LABEL_LENGTH = 13;

interface Props extends Cast {
  runs: readonly RunView[];
  /** How far the race has run. By default, to its latest set. */
  until?: number;
}

/** With targets, lines can be compared only as shares of them. */
const hasTargets = (runs: readonly RunView[]) => runs.every(({ terms }) => terms.target);

export const chartTitle = (runs: readonly RunView[]) =>
  hasTargets(runs) ? t("Share of each target over time") : t("Sets over time");

export function Chart({ runs, seats, until, you }: Props) {
  const time = until ?? Math.max(0, ...runs.map((run) => run.times.at(-1) ?? 0));
  const leads = (index: number) => index < LINES && mayShowPlace(index + 1, runs.length);
  const drawn = ranked(runs).filter(
    (run, index) => isSeen(run) && (leads(index) || run.seat === you),
  );
  const shares = hasTargets(runs);
  const height = (run: RunView, sets = run.sets) =>
    shares ? (100 * sets) / (run.terms.target ?? 1) : sets;
  const [least, notch] = shares ? [100, 20] : [4, 2];
  const most = Math.max(least, ...drawn.map((run) => notch * Math.ceil(height(run) / notch)));
  const span = Math.max(time, 10_000);
  const x = (at: number) => LEFT + ((RIGHT - LEFT) * Math.min(at, span)) / span;
  const y = (value: number) => BOTTOM - ((BOTTOM - TOP) * value) / most;
  const nameOf = (seat: number) => (seat === you ? t("You") : seatName(seat, seats));
  const summary = seriesOf(drawn.map((run) => `${nameOf(run.seat)}: ${setsOf(run.sets)}`));

  let above = -Infinity;
  const lines = drawn
    .sort((a, b) => height(b) - height(a))
    .map((run, index) => {
      const lowest = BOTTOM - (drawn.length - 1 - index) * LABEL_GAP;
      above = Math.min(Math.max(y(height(run)), above + LABEL_GAP), lowest);
      const steps = run.times.map((at, step) => `H${x(at)}V${y(height(run, step + 1))}`).join("");
      const path = `M${x(run.terms.start ?? 0)} ${BOTTOM}${steps}H${x(run.time ?? time)}`;
      return { run, labelAt: above, path };
    });

  return (
    <svg
      class="chart ltr"
      viewBox="0 0 330 150"
      role="img"
      aria-label={`${chartTitle(runs)}. ${summary}.`}
    >
      {[0, most / 2, most].map((value) => (
        <g key={value} class="axis">
          <path d={`M${LEFT} ${y(value)}H${RIGHT}`} />
          <text x={LEFT - 4} y={y(value) + 3} text-anchor="end">
            {shares ? (value / 100).toLocaleString(locale.value, { style: "percent" }) : value}
          </text>
        </g>
      ))}
      <g class="axis">
        <text x={LEFT} y="146">
          0:00
        </text>
        <text x={RIGHT} y="146" text-anchor="end">
          {clockTime(span, 0)}
        </text>
      </g>
      {lines.map(({ run, labelAt, path }) => {
        const person = seats.get(run.seat);
        const label = labelOf(person) && ` (${labelOf(person)})`;
        return (
          <g key={run.seat} class="line" {...colorOf(person?.avatar)}>
            <path d={path} />
            {person?.avatar && (
              <image
                href={pictureOf(person.avatar.animal)}
                x={x(time) + 6}
                y={labelAt - 6}
                width="11"
                height="11"
              />
            )}
            <text x={x(time) + 20} y={labelAt + 3}>
              {isolated(shortened(nameOf(run.seat), LABEL_LENGTH - label.length / 2)) + label}
            </text>
          </g>
        );
      })}
      {leadChanges(runs)
        .slice(1)
        .map(({ seat, time, sets }) => {
          const run = drawn.find((each) => each.seat === seat);
          return (
            run && (
              <circle key={time} class="lead-mark" cx={x(time)} cy={y(height(run, sets))} r="3" />
            )
          );
        })}
    </svg>
  );
}

function shortened(name: string, length: number): string {
  const letters = [...name];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : name;
}
