// Numbers and rules in words.

import { FORMATS, MODES, PUZZLE_SETS, type Rules } from "../protocol.gen";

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

export function finishLine({ format, goal }: Rules): string {
  if (FORMATS[format].sweeps) return `${goal} tables`;
  return goal ? `First to ${count(goal, "set")}` : "Whole deal";
}

export function rulesName(rules: Rules): string {
  const parts = [MODES[rules.mode].title, rules.format !== "own" && FORMATS[rules.format].title];
  return [...parts, rules.goal > 0 && finishLine(rules).toLowerCase()].filter(Boolean).join(" · ");
}

export function goalLine(rules: Rules, solo: boolean): string {
  const { shared, sweeps } = FORMATS[rules.format];
  if (sweeps) return `Find one set on each of ${rules.goal} tables. The fastest wins.`;
  if (rules.goal) return `First to ${count(rules.goal, "set")} wins.`;
  if (shared && rules.mode === "puzzle")
    return `These cards hide ${PUZZLE_SETS} sets. Whoever finds most wins.`;
  if (shared) return "Take sets before the others do. Most sets wins.";
  if (rules.mode === "puzzle") return `Find all ${PUZZLE_SETS} sets. A card can be in several.`;
  if (solo) return "Find three cards where each feature is all the same or all different.";
  return "Take sets until none is left. The fastest wins.";
}
