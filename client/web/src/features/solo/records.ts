// What a solo round did to its player's bests and streak.

import type { OwnStats } from "../../game/alone/stats";
import { improvementOf } from "../../game/review/praise";
import { clockTime, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import type { Round } from "../../protocol.gen";

const whyNoBest = (): Partial<Record<string, string>> => ({
  hinted: t("A round with a hint sets no best."),
  paused: t("A round with a pause sets no best."),
  seen: t("You had seen this deal before, so it sets no best."),
});

/** `triumphs` are worth confetti, and `notes` are not. An old result sets no new best. */
export function recordsOf(round: Round, stats: OwnStats, isFresh: boolean) {
  const { mode, seconds } = round.rules;
  const timed = stats.timed_bests?.find((best) => best.mode === mode && best.seconds === seconds);
  const fastest = seconds ? undefined : stats.bests.find((best) => best.mode === mode);
  const isBest = isFresh && (timed ?? fastest)?.replay === round.replay;
  const days = { days: stats.streak };
  const isInStreak = round.time !== null && stats.streakDays.includes(round.day ?? "");
  const keepsStreak = isInStreak && round.day === stats.streakDays[0];
  const triumphs = [
    isBest && (timed ? t("A new best against the clock!") : t("A new best time!")),
    keepsStreak && t("Daily streak: {days, plural, one{# day} other{# days}}!", days),
  ];
  const notes = [
    improvementOf(round.replay, stats.recent),
    whyNoBest()[round.no_best ?? ""],
    !isBest && timed && t("Your best is {best}.", { best: setsOf(timed.sets) }),
    !isBest && fastest && t("Your best is {best}.", { best: clockTime(fastest.time) }),
    !keepsStreak &&
      (isInStreak || (round.day && isFresh)) &&
      stats.streak > 0 &&
      t("Daily streak: {days, plural, one{# day} other{# days}}.", days),
  ];
  return { triumphs: said(triumphs), notes: said(notes) };
}

const said = (lines: unknown[]) => lines.filter((line): line is string => !!line);
