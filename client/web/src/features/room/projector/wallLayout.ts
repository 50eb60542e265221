// How a wall of names is laid out: as large as the number of people allows.

/** A wall names this many people. With more, it names fewer and draws the rest as animals. */
const NAMED = 36;
const MOST_COLUMNS = 4;
const ROWS_IN_A_CROWD = 4;

export const isCrowd = (people: number) => people > NAMED;

const sum = (numbers: readonly number[]) => numbers.reduce((all, each) => all + each, 0);

/** For groups that lie one under another, such as teams. `named` is the most of each group. */
export function wallFor(sizes: readonly number[]) {
  const people = sum(sizes);
  const largest = Math.max(1, ...sizes);
  const named = isCrowd(people)
    ? MOST_COLUMNS * Math.floor(ROWS_IN_A_CROWD / sizes.length)
    : largest;
  // Names are wide, so a wall has about twice as many rows as columns.
  const columns = Math.min(MOST_COLUMNS, largest, Math.round(Math.sqrt(people / 2)) || 1);
  const rows = sum(sizes.map((size) => Math.ceil(Math.min(size || 1, named) / columns)));
  return { columns, rows, named, unnamed: sum(sizes.map((size) => Math.max(0, size - named))) };
}
