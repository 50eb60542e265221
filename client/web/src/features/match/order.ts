// Who stands where in a match: the podium's steps, and the rows of the standings.

import type { Person } from "../../game/review/Name";
import { isLarge, mayShowPlace } from "../../game/track/lanes";
import { type BySeat, bySeat, localized } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import { pointsOf } from "../../platform/i18n/words";
import type { MatchView, SeatView, Standing, TeamStanding } from "../../protocol.gen";

const STEPS = 3;

/** In a knockout, lasting longest decides and points do not. */
export const isKnockout = (standings: readonly Standing[]) =>
  standings.some(({ out_in }) => out_in);

export const championsOf = <T extends { place: number }>(standings: readonly T[]) =>
  standings.filter(({ place }) => place === 1);

/** A step for each of the first three. If ties make them more than three, those tied share one. */
export function stepsOf(standings: readonly Standing[]): Standing[][] {
  const top = standings.filter(({ place }) => place <= STEPS);
  if (top.length <= STEPS) return top.map((standing) => [standing]);
  const places = [...new Set(top.map(({ place }) => place))];
  const steps = places.map((place) => top.filter((standing) => standing.place === place));
  // A crowd that ties on nothing has won nothing.
  return steps.filter((step, index) => !index || step.length === 1 || step[0]?.points);
}

/** Everyone in a small room. In a large one, the leaders and the reader. */
export function rowsOf(
  standings: readonly Standing[],
  leaders: number,
  you?: number | null,
  racers = standings.length,
) {
  if (!isLarge(racers)) return standings;
  const leads = ({ place, points }: Standing, index: number) =>
    index < leaders && points > 0 && mayShowPlace(place, racers);
  return standings.filter((standing, index) => leads(standing, index) || standing.seat === you);
}

/** Those whom a knockout has not put out. Where a standing is private, the seat tells. */
export function stillIn(
  { standings, racers }: Pick<MatchView, "standings" | "racers">,
  seats: BySeat<SeatView>,
) {
  const known = bySeat(standings);
  return [...seats.values()].filter(({ seat, racing }) =>
    known.has(seat) ? !known.get(seat)?.out_in : racing && standings.length < racers,
  );
}

/** Those in the standings as they played, whatever they have been called since. */
export const asPlayed = ({ standings }: Pick<MatchView, "standings">, seats: BySeat<Person>) =>
  new Map([
    ...seats,
    ...standings.map(
      ({ seat, face }) => [seat, { ...seats.get(seat), ...localized(face) }] as const,
    ),
  ]);

/** Why a place stands over another that has as many points. */
export const tieBreakOf = ({ tiebreak }: Standing | TeamStanding) =>
  tiebreak &&
  {
    points: t("ahead on points"),
    wins: t("ahead on rounds won"),
    last_round: t("ahead on the last round"),
    lasted: t("lasted longer"),
    fraction: t("ahead before rounding"),
  }[tiebreak];

/** A team's points come in tenths. */
export const scoreOf = (standing: Standing | TeamStanding, key: "points" | "gained" = "points") =>
  "seat" in standing ? standing[key] : standing[key] / 10;

/** Empty for none: nobody needs telling. */
export const pointsInWords = (standing: Standing | TeamStanding) =>
  standing.points ? pointsOf(scoreOf(standing)) : "";

export const moveOf = (rise: number) =>
  rise > 0
    ? t("up {places, plural, one{# place} other{# places}}", { places: rise })
    : t("down {places, plural, one{# place} other{# places}}", { places: -rise });

/** Two racers need a score, not a table. Points won off someone since removed are no such score. */
export const isDuel = ({ standings, racers, teams, played }: MatchView) =>
  played > 0 &&
  racers === 2 &&
  standings.length === 2 &&
  !teams.length &&
  standings.every(({ points, wins }) => points === wins) &&
  standings.reduce((sum, { wins }) => sum + wins, 0) <= played;
