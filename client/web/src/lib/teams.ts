// What teams 1 to 4 are called, and their colors.

const NAMES = ["Red", "Blue", "Green", "Gold"];
const COLORS = ["red", "blue", "green", "yellow"];

export const teamName = (team: number) => NAMES[team - 1] ?? String(team);

/** Spread on an element, this gives it the team's `--tint` and `--shade`. */
export const teamColor = (team: number) => ({ "data-color": COLORS[team - 1] });
