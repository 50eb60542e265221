// Something true and good to tell a racer about their own race.

import { isSeen } from "../../net/roomStore";
import { clockTime, setsOf, targetOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import {
  FORMATS,
  type MatchView,
  type Round,
  type Rules,
  type RunView,
  type TeamScore,
} from "../../protocol.gen";
import { isClose, marginOf } from "./outcome";
import { attending, leadChanges, ranked } from "./standings";

export interface Story {
  mine: RunView;
  runs: readonly RunView[];
  rules: Rules;
  /** The match, if this race was its last round to count. */
  match?: MatchView | null;
  teams?: readonly TeamScore[];
}

/** The rarest thing that holds. The last always does, but not of a partner. */
export function praiseOf({ mine, runs, rules, match, teams = [] }: Story): string {
  const order = ranked(attending(runs));
  const rivals = order.filter((run) => run.seat !== mine.seat && !run.removed);
  const { sets, misses, time, terms } = mine;
  if (terms.team && terms.team === winningTeam(teams)) return t("Your team won this round.");
  if (mine.side) return "";
  if (!sets) return encouragement(mine);

  const margin = mine.place === 2 && order[1] === mine && isClose(order) && marginOf(order);
  const quickest = quickestFind(mine, runs, rules);
  const standing = match?.standings.find(({ seat }) => seat === mine.seat);
  const rise = standing?.was ? standing.was - standing.place : 0;
  const beats = (test: (rival: RunView) => boolean) =>
    rivals.length > 0 && rivals.every((rival) => isSeen(rival) && test(rival));
  const lost = mine.place !== 1;
  const lead = lost && leadChanges(runs).findLast(({ seat }) => seat === mine.seat);

  if (margin) return t("You were only {time} behind.", { time: seconds(margin) });
  if (isOneShort(mine, rules)) return t("You were one set from the line.");
  if (lost && beats((rival) => rival.sets < sets))
    return t("You found the most sets: {sets}.", { sets });
  if (rules.seconds && terms.target && sets >= terms.target)
    return t("You reached your target of {sets}.", { sets: setsOf(terms.target) });
  if (beats((rival) => quickestFind(rival, runs, rules) > quickest))
    return t("You had the fastest find of the race: {time}.", { time: seconds(quickest) });
  if (rise > 0)
    return t("You moved up {places, plural, one{# place} other{# places}} in the match.", {
      places: rise,
    });
  if (lead && lead.time === Math.min(...runs.flatMap(({ times }) => times.slice(0, 1))))
    return t("You found the first set of the race.");
  if (lead) return t("You were in the lead at {time}.", { time: clockTime(lead.time, 0) });
  if (sets > 1 && !misses) return t("You found {sets} without a miss.", { sets: setsOf(sets) });
  if (time !== null && !rules.seconds)
    return t("You made it to the line in {time}.", { time: clockTime(time) });
  // On a shared table, a find is timed from a set that may be private.
  if (FORMATS[rules.format].shared && !runs.every(isSeen))
    return t("You found {sets}.", { sets: setsOf(sets) });
  if (sets === 1) return t("You found a set in {time}.", { time: seconds(quickest) });
  return t("You found {sets}, the quickest in {time}.", {
    sets: setsOf(sets),
    time: seconds(quickest),
  });
}

function encouragement({ misses, terms }: RunView): string {
  if (terms.start) return t("You jumped in while the clock was running. Good to have you here.");
  if (misses) return t("You had a go, and every try trains the eye.");
  return t("Thanks for racing. Every race is a fresh start.");
}

/** None if first place is shared, or won with nothing. */
export const winningTeam = ([first, second]: readonly TeamScore[]) =>
  first?.points && second?.place !== 1 ? first.team : undefined;

/** A whole deal and the clock have no line that is a known number of sets away. */
export const isOneShort = ({ sets, time, terms }: RunView, rules: Rules) =>
  !rules.seconds && time === null && sets > 0 && sets + 1 === targetOf(rules, terms);

/** Timed from the set before it on the same table, as the review is. Infinite with no set. */
function quickestFind(run: RunView, runs: readonly RunView[], { format }: Rules): number {
  const taken = FORMATS[format].shared ? runs.flatMap(({ times }) => times) : run.times;
  const since = (time: number) =>
    Math.max(run.terms.start ?? 0, ...taken.filter((at) => at < time));
  return Math.min(...run.times.map((time) => time - since(time)));
}

/** How a round beat the player's last one like it, if it did. `history` is newest first. */
export function improvementOf(replay: string | null, history: readonly Round[]): string {
  const index = history.findIndex((round) => round.replay === replay);
  const now = history[index];
  if (!now) return "";
  const isAlike = ({ rules }: Round) =>
    (["mode", "format", "seconds"] as const).every((key) => rules[key] === now.rules[key]);
  const last = history.slice(index + 1).find(isAlike);
  if (!last) return "";
  if (now.rules.seconds) {
    const more = now.sets - last.sets;
    return more > 0 ? t("You found {sets} more than last time.", { sets: setsOf(more) }) : "";
  }
  const [pace, before] = [paceOf(now), paceOf(last)];
  if (!pace || !before || pace > before || seconds(pace) === seconds(before)) return "";
  return t("Quicker than last time: {time} a set, down from {before}.", {
    time: seconds(pace),
    before: seconds(before),
  });
}

/** The time for each set, where the round's length is known. */
export function paceOf({ rules, sets, time, no_best }: Round): number | null {
  if (FORMATS[rules.format].partners) return null;
  // A partial round against the clock may have been joined late, or given up.
  const length = time ?? (no_best === "partial" ? 0 : (rules.seconds ?? 0) * 1000);
  return length && sets ? length / sets : null;
}
