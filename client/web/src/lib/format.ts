// Numbers and rules in words.

import {
  DEFAULT_FORMAT,
  FORMATS,
  LENGTHS,
  MODES,
  PUZZLE_SETS,
  type Round,
  type Rules,
  type Terms,
} from "../protocol.gen";

export const count = (number: number, one: string, many = `${one}s`) =>
  `${number} ${number === 1 ? one : many}`;

/** Like 1:07.4, or with `digits` 0 like 1:07. */
export function clockTime(milliseconds: number, digits = 1): string {
  const time = Math.max(0, Math.floor(milliseconds));
  const two = (number: number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(time / 3_600_000);
  const minutes = hours ? `${hours}:${two(time / 60_000)}` : Math.floor(time / 60_000);
  const fraction = digits ? `.${String(1000 + (time % 1000)).slice(1, 1 + digits)}` : "";
  return `${minutes}:${two(time / 1000)}${fraction}`;
}

/** A length of time in its natural units: 4.2 s, 2 min 5 s, 3 h 20 min or 5 days 4 h. */
export function seconds(milliseconds: number): string {
  if (milliseconds < 99_950)
    return `${(milliseconds / 1000).toFixed(milliseconds < 100 ? 3 : 1)}\u00a0s`;
  const total = Math.round(milliseconds / 1000);
  const [minutes, hours] = [Math.floor(total / 60), Math.floor(total / 3600)];
  if (!hours) return `${minutes}\u00a0min ${total % 60}\u00a0s`;
  if (hours < 24) return `${hours}\u00a0h ${minutes % 60}\u00a0min`;
  return `${count(Math.floor(hours / 24), "day")} ${hours % 24}\u00a0h`;
}

export function ordinal(number: number): string {
  const teen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!teen && ["", "st", "nd", "rd"][number % 10]) || "th"}`;
}

export const listOf = (words: readonly string[]) =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");

/** A daily puzzle's date. It is the server's, so the device's zone must not shift it. */
export const dayName = (day: string) =>
  new Date(day).toLocaleDateString("en-GB", { timeZone: "UTC", dateStyle: "long" });

interface Goal {
  goal: number;
  name: string;
  aim: string;
}

/** The finish lines of a format and mode, in the format's words. None if they do not go together. */
export function goalsOf({ format, mode }: Pick<Rules, "format" | "mode">): readonly Goal[] {
  const byMode: Partial<Record<Rules["mode"], readonly Goal[]>> = FORMATS[format].goals;
  return byMode[mode] ?? [];
}

export const finishLineOf = (rules: Rules) =>
  LENGTHS.find(({ seconds }) => seconds === rules.seconds) ??
  goalsOf(rules).find(({ goal }) => goal === rules.goal);

/** The sets that a racer needs, or against the clock aims for. 0 if there is no such number. */
export const targetOf = ({ goal, mode, format }: Rules, terms?: Terms) =>
  terms?.target || goal || (mode === "puzzle" && !FORMATS[format].shared ? PUZZLE_SETS : 0);

/** A round's place: among its racers, or for an attempt in its challenge's ranking. */
export function placeOf({ kind, place, racers, sets, unranked }: Round): string {
  if (unranked) return "for fun, not ranked";
  if (kind === "challenge") return `${ordinal(place)} of ${racers} in the ranking`;
  if (racers === 1) return "solo";
  return sets || place > 1 ? `${ordinal(place)} of ${racers}` : "no winner";
}

export function rulesName(rules: Rules): string {
  const format = rules.format !== DEFAULT_FORMAT && FORMATS[rules.format].title;
  // Evened out, each racer's target replaces a finish line in sets.
  const named = rules.seconds || (rules.goal > 0 && !rules.evened);
  const finish = named && finishLineOf(rules)?.name.toLowerCase();
  return [MODES[rules.mode].title, format, finish, rules.evened && "evened out"]
    .filter(Boolean)
    .join(" · ");
}
