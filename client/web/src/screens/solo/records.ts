// What a solo round did to its player's bests and streak.

import { clockTime, count } from "../../lib/format";
import type { Round, Stats } from "../../protocol.gen";
import { improvementOf } from "../../review/praise";

const NO_BEST: Partial<Record<string, string>> = {
  hinted: "A round with a hint sets no best.",
  seen: "You had seen this deal before, so it sets no best.",
};

/** `triumphs` are worth confetti, and `notes` are not. */
export function recordsOf(round: Round, stats: Stats) {
  const { mode, seconds } = round.rules;
  const timed = stats.timed_bests?.find((best) => best.mode === mode && best.seconds === seconds);
  const fastest = seconds ? undefined : stats.bests.find((best) => best.mode === mode);
  const isBest = (timed ?? fastest)?.replay === round.replay;
  const streak = `Daily streak: ${count(stats.streak, "day")}`;
  const keepsStreak =
    !!round.day && round.time !== null && stats.streak > 0 && !stats.late?.includes(round.day);
  const triumphs = [
    isBest && (timed ? "A new best against the clock!" : "A new best time!"),
    keepsStreak && `${streak}!`,
  ];
  const notes = [
    improvementOf(round.replay, stats.recent),
    NO_BEST[round.no_best ?? ""],
    !isBest && timed && `Your best is ${count(timed.sets, "set")}.`,
    !isBest && fastest && `Your best is ${clockTime(fastest.time)}.`,
    !keepsStreak && round.day && stats.streak > 0 && `${streak}.`,
  ];
  return { triumphs: said(triumphs), notes: said(notes) };
}

const said = (lines: unknown[]) => lines.filter((line): line is string => !!line);
