// How a wall of names is laid out: as large as the number of people allows.

/** A wall names this many people. With more, it names fewer and draws the rest as animals. */
const NAMED = 36;
const NAMED_IN_A_CROWD = 16;
const MOST_COLUMNS = 4;

export const isCrowd = (people: number) => people > NAMED;

interface Wall {
  /** Of each group. */
  columns: number;
  rows: number;
  /** How many of each group are named. */
  named: number;
}

/** For groups that stand side by side, such as teams, by their sizes. */
export function wallFor(sizes: readonly number[]): Wall {
  const largest = Math.max(1, ...sizes);
  const groups = Math.max(1, sizes.length);
  const widest = Math.max(1, Math.floor(MOST_COLUMNS / groups));
  const fits = largest <= Math.min(NAMED / groups, 12 * widest);
  const named = fits ? largest : Math.ceil(NAMED_IN_A_CROWD / groups);
  // A name is about twice as wide as its row is high, by the measure of the wall.
  const columns = Math.min(widest, Math.max(1, Math.round(Math.sqrt(named / 2 / groups))));
  return { columns, rows: Math.ceil(named / columns), named };
}
