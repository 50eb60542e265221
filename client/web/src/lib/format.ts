// Numbers and rules in words.

import { DEFAULT_FORMAT, FORMATS, MODES, type Rules } from "../protocol.gen";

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

export const seconds = (milliseconds: number) =>
  `${(milliseconds / 1000).toFixed(milliseconds < 100 ? 3 : 1)}\u00a0s`;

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

const goalOf = (rules: Rules) => goalsOf(rules).find(({ goal }) => goal === rules.goal);

export function rulesName(rules: Rules): string {
  const format = rules.format !== DEFAULT_FORMAT && FORMATS[rules.format].title;
  const finish = rules.goal > 0 && goalOf(rules)?.name.toLowerCase();
  return [MODES[rules.mode].title, format, finish].filter(Boolean).join(" · ");
}

/** Alone, someone may be meeting the game for the first time, so the line teaches it. */
export const goalLine = (rules: Rules, solo: boolean) =>
  solo && rules.mode !== "puzzle"
    ? "Find three cards where each feature is all the same or all different."
    : goalOf(rules)?.aim;
