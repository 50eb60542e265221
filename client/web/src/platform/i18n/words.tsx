// Numbers and rules in words.

import type { ComponentChild } from "preact";
import { FORMAT_WORDS } from "../../formats.gen";
import { DEFAULT_FORMAT, FORMATS, MODES, type Round, type Rules } from "../../protocol.gen";
import { dotted } from "./format";
import { locale, t } from "./i18n";

export const pausesOf = (pauses: number) =>
  t("{pauses, plural, one{# pause} other{# pauses}}", { pauses });

export const hintsOf = (hints: number) =>
  t("{hints, plural, one{# hint} other{# hints}}", { hints });

export const racersOf = (racers: number) =>
  t("{racers, plural, one{# racer} other{# racers}}", { racers });

export const andMore = (racers: number) =>
  t("And {racers, plural, one{# more racer} other{# more racers}}.", { racers });

export const roundsOf = (rounds: number) =>
  t("{rounds, plural, one{# round} other{# rounds}}", { rounds });

export const teamsOf = (teams: number) =>
  t("{teams, plural, one{# team} other{# teams}}", { teams });

export const pointsOf = (points: number) =>
  t("{points, plural, one{# point} other{# points}}", { points });

export const minutesOf = (seconds: number) =>
  t("{minutes, plural, one{# minute} other{# minutes}}", { minutes: seconds / 60 });

export const ordinal = (place: number) =>
  t("{place, selectordinal, one{#st} two{#nd} few{#rd} other{#th}}", { place });

export const decimal = (number: number, digits?: number) =>
  number.toLocaleString(locale.value, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });

/** A length of time in its natural units: 4.2 s, 2 min 5 s, 3 h 20 min or 5 days 4 h. */
export function seconds(milliseconds: number): string {
  if (milliseconds < 99_950)
    return t("{seconds}\u00a0s", {
      seconds: decimal(milliseconds / 1000, milliseconds < 100 ? 3 : 1),
    });
  const total = Math.round(milliseconds / 1000);
  const [minutes, hours] = [Math.floor(total / 60), Math.floor(total / 3600)];
  if (!hours) return t("{minutes}\u00a0min {seconds}\u00a0s", { minutes, seconds: total % 60 });
  if (hours < 24) return t("{hours}\u00a0h {minutes}\u00a0min", { hours, minutes: minutes % 60 });
  return t("{days, plural, one{# day} other{# days}} {hours}\u00a0h", {
    days: Math.floor(hours / 24),
    hours: hours % 24,
  });
}

/** A list whose items may be elements. `narrow` leaves out the "and". */
export function listOf(items: readonly ComponentChild[], style: "long" | "narrow" = "long") {
  const parts = new Intl.ListFormat(locale.value, { style }).formatToParts(Object.keys(items));
  return <>{parts.map(({ type, value }) => (type === "element" ? items[Number(value)] : value))}</>;
}

/** A moment, in the device's own zone. */
export const dateOf = (
  moment: number,
  parts: Intl.DateTimeFormatOptions = { dateStyle: "medium" },
) => new Date(moment).toLocaleString(locale.value, parts);

export const dateAndTime = (moment: number) =>
  dateOf(moment, { dateStyle: "medium", timeStyle: "short" });

/** The finish lines of a format and mode, in sets. None if they do not go together. */
export function goalsOf({ format, mode }: Pick<Rules, "format" | "mode">): readonly number[] {
  const byMode: Partial<Record<Rules["mode"], readonly number[]>> = FORMAT_WORDS[format].goals;
  return byMode[mode] ?? [];
}

export const formatName = (format: Rules["format"]) => FORMAT_WORDS[format].title();

export const finishLineOf = ({
  format,
  goal,
  seconds,
}: Pick<Rules, "format" | "goal" | "seconds">) =>
  seconds
    ? t("Most sets in {minutes, plural, one{# minute} other{# minutes}}", { minutes: seconds / 60 })
    : FORMAT_WORDS[format].finishLine(goal);

/** The goal line above a racer's table. */
export function aimOf({ format, mode, goal, seconds }: Rules) {
  if (!seconds) return FORMAT_WORDS[format].aim[mode](goal);
  const minutes = seconds / 60;
  return FORMATS[format].ranks
    ? t("Most sets in {minutes, plural, one{# minute} other{# minutes}} wins.", { minutes })
    : t("Find as many sets as you can in {minutes, plural, one{# minute} other{# minutes}}.", {
        minutes,
      });
}

/** How many raced each other in a round. */
export const entrantsOf = ({ rules, racers }: Pick<Round, "rules" | "racers">) =>
  rules.teamwork ? teamsOf(racers) : racersOf(racers);

export const teamworkNames = () => ({
  pairs: t("In pairs"),
  turns: t("Take turns"),
  free: t("Any way"),
});

/** A round's place: among its racers, or for an attempt in its challenge's ranking. */
export function placeOf({ kind, place, racers, rules, sets, side_sets, unranked }: Round): string {
  if (!FORMATS[rules.format].ranks) return "";
  if (unranked) return t("for fun, not ranked");
  const values = { place: ordinal(place), racers };
  if (kind === "challenge") return t("{place} of {racers} in the ranking", values);
  if (racers === 1) return t("solo");
  return sets || side_sets || place > 1 ? t("{place} of {racers}", values) : t("no winner");
}

/** German nouns keep their capitals. */
export const midLine = (words: string) =>
  locale.value.startsWith("de") ? words : words.charAt(0).toLowerCase() + words.slice(1);

export function rulesName(rules: Rules): string {
  // Evened out, each racer's target replaces a finish line in sets.
  const named = rules.seconds || (rules.goal > 0 && !rules.evened);
  return dotted(
    MODES[rules.mode].title(),
    rules.format !== DEFAULT_FORMAT && formatName(rules.format),
    named && midLine(finishLineOf(rules)),
    rules.evened && t("evened out"),
    rules.teamwork && midLine(teamworkNames()[rules.teamwork]),
  );
}
