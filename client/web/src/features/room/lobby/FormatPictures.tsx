// A picture of each format: the players, and the cards in front of them.

import { FORMATS, type Rules } from "../../../protocol.gen";
import { classes } from "../../../ui/classes";
import type { Option } from "../../../ui/fields";
import "./FormatPictures.css";

type Format = Rules["format"];

interface Props {
  options: readonly Option<Format>[];
  value: Format;
  onChange(format: Format): void;
}

/** A shortcut for a finger. Keys and screen readers have the `Format` list. */
export const FormatPictures = ({ options, value, onChange }: Props) => (
  <div class="formats" aria-hidden="true">
    {options.map(({ value: format, label, disabled }) => (
      <button
        key={format}
        type="button"
        class={classes("", { chosen: format === value })}
        tabIndex={-1}
        disabled={disabled}
        onClick={() => onChange(format)}
      >
        <FormatPicture format={format} />
        {label}
      </button>
    ))}
  </div>
);

export function FormatPicture({ format }: { format: Format }) {
  const { one_table, partners, ranks, sweeps } = FORMATS[format];
  // Partners sit side by side, and rivals at one table face each other.
  const side = (x: number, places = partners ? [-7, 7] : [0]) =>
    places.map((by) => <Racer key={by} x={x + by} y={26} />);
  return (
    <svg class="format-picture" viewBox="0 0 72 38" aria-hidden="true">
      {one_table ? (
        <>
          <Racer x={11} y={15} />
          <Cards x={23} y={10} colors="abccab" />
          <Racer x={61} y={15} />
        </>
      ) : ranks ? (
        <>
          <Cards x={2} y={1} colors="abccab" />
          {sweeps && <path class="equals" d="M32 8h8m-8 4h8" />}
          <Cards x={44} y={1} colors={sweeps ? "abccab" : "bbaacc"} />
          {side(15)}
          {side(57)}
        </>
      ) : (
        <>
          <Cards x={23} y={1} colors="abccab" />
          {side(36, [-14, 0, 14])}
        </>
      )}
    </svg>
  );
}

const Racer = ({ x, y }: { x: number; y: number }) => (
  <g transform={`translate(${x} ${y})`}>
    <circle r="3.5" />
    <path d="M-6.5 11a6.5 6.5 0 0 1 13 0z" />
  </g>
);

const Cards = ({ x, y, colors }: { x: number; y: number; colors: string }) => (
  <g transform={`translate(${x} ${y})`}>
    {[...colors].map((color, index) => (
      <rect
        key={index}
        data-paint={color}
        x={(index % 3) * 9}
        y={Math.floor(index / 3) * 9}
        width="8"
        height="8"
        rx="1.5"
      />
    ))}
  </g>
);
