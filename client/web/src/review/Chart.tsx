// Sets over time: a labelled line for each of the leaders and the reader.

import { clockTime, count } from "../lib/format";
import type { RunView } from "../protocol.gen";
import { leadChanges, ranked } from "./standings";

const [LEFT, RIGHT, TOP, BOTTOM] = [22, 232, 10, 132];
const LINES = 5;
const LABEL_GAP = 12;
const LABEL_LENGTH = 13;

interface Props {
  runs: readonly RunView[];
  nameOf(seat: number): string;
  /** How far the race has run. By default, to its latest set. */
  until?: number;
  you?: number | null;
}

export function Chart({ runs, nameOf, until, you }: Props) {
  const time = until ?? Math.max(0, ...runs.map((run) => run.times.at(-1) ?? 0));
  const order = ranked(runs);
  const drawn = order.filter((run, index) => index < LINES || run.seat === you);
  const span = Math.max(time, 10_000);
  const most = Math.max(4, 2 * Math.ceil(Math.max(...runs.map((run) => run.sets)) / 2));
  const x = (at: number) => LEFT + ((RIGHT - LEFT) * Math.min(at, span)) / span;
  const y = (sets: number) => BOTTOM - ((BOTTOM - TOP) * sets) / most;
  // Colors follow seats, so a line keeps its color as the order changes.
  const seats = drawn
    .map((run) => run.seat)
    .sort((a, b) => Number(b === you) - Number(a === you) || a - b);
  const summary = drawn.map((run) => `${nameOf(run.seat)}: ${count(run.sets, "set")}`).join(", ");

  let above = -Infinity;
  const lines = drawn
    .sort((a, b) => b.sets - a.sets)
    .map((run, index) => {
      const lowest = BOTTOM - (drawn.length - 1 - index) * LABEL_GAP;
      above = Math.min(Math.max(y(run.sets), above + LABEL_GAP), lowest);
      const steps = run.times.map((at, step) => `H${x(at)}V${y(step + 1)}`).join("");
      return { run, labelAt: above, path: `M${LEFT} ${BOTTOM}${steps}H${x(run.time ?? time)}` };
    });

  return (
    <svg class="chart" viewBox="0 0 330 150" role="img" aria-label={`Sets over time. ${summary}.`}>
      {[0, most / 2, most].map((sets) => (
        <g key={sets} class="axis">
          <path d={`M${LEFT} ${y(sets)}H${RIGHT}`} />
          <text x={LEFT - 5} y={y(sets) + 3} text-anchor="end">
            {sets}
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
      {lines.map(({ run, labelAt, path }) => (
        <g key={run.seat} class={`line line-${seats.indexOf(run.seat)}`}>
          <path d={path} />
          <text x={x(time) + 6} y={labelAt + 3}>
            {shortened(nameOf(run.seat))}
          </text>
        </g>
      ))}
      {leadChanges(runs)
        .filter((lead, index) => index > 0 && seats.includes(lead.seat))
        .map((lead) => (
          <circle key={lead.time} class="lead-mark" cx={x(lead.time)} cy={y(lead.sets)} r="3" />
        ))}
    </svg>
  );
}

function shortened(name: string): string {
  const letters = [...name];
  return letters.length > LABEL_LENGTH ? `${letters.slice(0, LABEL_LENGTH - 1).join("")}…` : name;
}
