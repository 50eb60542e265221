// Where the cards go: three columns of wide cards, or three rows of tall ones.

import { FORMATS, MODES, type Rules } from "../../protocol.gen";

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  tall: boolean;
  gap: number;
  /** Where new cards come from: the middle of the spare line. */
  deck: number;
  at(slot: number): { left: number; top: number };
}

const WIDE = { least: 1.15, most: 2.3 };
const TALL = { least: 1.2, most: 1.65 };

const LEAST_SIDE = 24;
const LEAST_GAP = 5;

/** The length of a line of the smallest cards. */
const span = (cards: number, side = LEAST_SIDE) => cards * (side + LEAST_GAP) - LEAST_GAP;
const linesOf = (places: number) => Math.ceil(places / 3);

export const fitsTallCards = (width: number, places: number) => width >= span(linesOf(places));

/** The height under which cards would be too small to tap. */
export const leastHeight = (places: number, tall: boolean) =>
  tall ? span(3, Math.ceil(LEAST_SIDE * TALL.least)) : span(linesOf(places));

/** Room is kept for three extra cards where they can come, so that they move nothing. */
export function placesFor({ mode, format }: Rules): number {
  return MODES[mode].tableSize + (mode === "puzzle" || FORMATS[format].sweeps ? 0 : 3);
}

/** Fresh decks follow the first, so a count of the cards left would mislead. */
export const isEndless = ({ seconds, evened }: Rules) => !!(seconds || evened);

/** On a sideways screen cards stand tall, unless a narrow column would make them small. */
export const suitsTallCards = (area: Size, places: number) =>
  area.width >= area.height ||
  layOut(area, places, true).height > layOut(area, places, false).width;

export function layOut(area: Size, places: number, tall: boolean): Layout {
  const lines = linesOf(places);
  const [columns, rows] = tall ? [lines, 3] : [3, lines];
  const gap = Math.round(
    Math.max(LEAST_GAP, Math.min(area.width / columns, area.height / rows) * 0.085),
  );
  const across = Math.max(1, (area.width - gap * (columns - 1)) / columns);
  const down = Math.max(1, (area.height - gap * (rows - 1)) / rows);

  const ratio = tall ? TALL : WIDE;
  const [longest, shortest] = tall ? [down, across] : [across, down];
  const long = Math.floor(Math.min(longest, shortest * ratio.most));
  const short = Math.floor(Math.min(shortest, longest / ratio.least));
  const [width, height] = tall ? [short, long] : [long, short];
  const margin = Math.round((area.width - columns * (width + gap) + gap) / 2);

  const at = (slot: number) => {
    const [line, step] = [Math.floor(slot / 3), slot % 3];
    const [column, row] = tall ? [line, step] : [step, line];
    return { left: margin + column * (width + gap), top: row * (height + gap) };
  };
  return { width, height, tall, gap, deck: lines * 3 - 2, at };
}
