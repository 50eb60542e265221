// How a wall of names is laid out: as large as the number of people allows.

import { MAX_PARTNERS } from "../../../protocol.gen";

/** A wall names this many in a column. With more, it names fewer and draws the rest as animals. */
const MOST_ROWS = 9;
const MOST_COLUMNS = 4;
const ROWS_IN_A_CROWD = 4;

/** With more teams than that, each has one row, which is as long as a full table. */
export const hasRowEach = (teams: number) => teams > ROWS_IN_A_CROWD;

export const isCrowd = (people: number, widest = MOST_COLUMNS) => people > widest * MOST_ROWS;

const sum = (numbers: readonly number[]) => numbers.reduce((all, each) => all + each, 0);

/** For groups that lie one under another, such as teams. `named` is the most of each group. */
export function wallFor(sizes: readonly number[], widest = MOST_COLUMNS) {
  const people = sum(sizes);
  const largest = Math.max(1, ...sizes);
  const inOneRow = hasRowEach(sizes.length) && Math.min(largest, MAX_PARTNERS);
  const named =
    inOneRow ||
    (isCrowd(people, widest) ? widest * Math.floor(ROWS_IN_A_CROWD / sizes.length) : largest);
  // Names are wide, so a wall has about twice as many rows as columns.
  const columns = inOneRow || Math.min(widest, largest, Math.round(Math.sqrt(people / 2)) || 1);
  const rows = sum(sizes.map((size) => Math.ceil(Math.min(size || 1, named) / columns)));
  return { columns, rows, named, unnamed: sum(sizes.map((size) => Math.max(0, size - named))) };
}
