// Partners' runs as one run for each side, so that all which tells of a race can tell of theirs.

import { type BySeat, bySeat } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import type { RunView } from "../../protocol.gen";
import type { Person } from "../review/Name";
import { attending, ranked } from "../review/standings";
import { teamOf } from "./teams";

/** Those who played, by seat. */
export const crewOf = (runs: readonly RunView[]) =>
  attending(runs)
    .filter(({ removed }) => !removed)
    .sort((a, b) => a.seat - b.seat);

/** In order of place, each under its first seat. Runs with no partners are sides already. */
export function sidesOf(runs: readonly RunView[]): readonly RunView[] {
  const numbers = new Set(attending(runs).flatMap(({ side }) => side ?? []));
  if (!numbers.size) return runs;
  const sides = [...numbers].flatMap((number) => {
    const side = ranked(attending(runs).filter((run) => run.side === number));
    const run = side.find(({ status }) => status !== "gave_up") ?? side[0];
    const seat = Math.min(...side.map((each) => each.seat));
    return run ? { ...run, seat, terms: {}, misses: null, hints: null } : [];
  });
  return ranked(sides);
}

/** The sides, with a cast in which each has its team's name and color, and a team is "you" to its own. */
export function asSides<P extends Person>(
  runs: readonly RunView[],
  seats: BySeat<P>,
  you?: number | null,
) {
  const sides = sidesOf(runs);
  if (sides === runs) return { runs, seats, you };
  const runOf = bySeat(runs);
  const cast = sides.flatMap(({ seat }): [number, P][] => {
    const person = seats.get(seat);
    const number = runOf.get(seat)?.terms.team;
    if (!person) return [];
    const team = number ? teamOf(number) : undefined;
    const name = team ? t("Team {team}", { team: team.name }) : t("Together");
    const avatar = { ...person.avatar, color: team?.color ?? person.avatar.color };
    return [[seat, { ...person, name, avatar, program: false }]];
  });
  const own = runOf.get(you ?? 0);
  const mine = own?.terms.team ? sides.find(({ side }) => side === own.side) : undefined;
  return { runs: sides, seats: new Map(cast), you: mine?.seat };
}
