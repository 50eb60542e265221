// Teams, and how they stand during a race.

import { t } from "../../platform/i18n/i18n";
import type { Avatar, RunView } from "../../protocol.gen";

interface Team {
  name: string;
  color: Avatar["color"];
}

const teams = (): Team[] => [
  { name: t("team|Red"), color: "red" },
  { name: t("team|Blue"), color: "blue" },
  { name: t("team|Green"), color: "green" },
  { name: t("team|Gold"), color: "amber" },
];

/** Teams are numbered from 1. */
export const teamOf = (number: number) => teams()[number - 1] as Team;

export interface Side {
  team: number;
  runs: RunView[];
  /** What the team would score if the race ended now: the mean of the rivals beaten. */
  points: number;
}

export const mean = (numbers: readonly number[]) =>
  numbers.reduce((sum, each) => sum + each, 0) / numbers.length;

/** The teams that have racers, the best first. None in a race without teams. */
export function sidesOf(order: readonly RunView[]): Side[] {
  if (!order.some((run) => run.terms.team)) return [];
  const rank = (run: RunView) => `${run.place ?? run.standing}`;
  const lastLevel = new Map(order.map((run, index) => [rank(run), index]));
  const beaten = (run: RunView) => order.length - 1 - (lastLevel.get(rank(run)) ?? 0);
  return teams()
    .flatMap((_, index) => {
      const runs = order.filter((run) => run.terms.team === index + 1);
      return runs.length ? [{ team: index + 1, runs, points: mean(runs.map(beaten)) }] : [];
    })
    .sort((a, b) => b.points - a.points);
}
