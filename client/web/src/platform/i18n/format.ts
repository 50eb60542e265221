// Times, dates and rules, as far as the first table needs them. The rest is in words.tsx.

import { FORMATS, PUZZLE_SETS, type Rules, type Terms } from "../../protocol.gen";
import { locale, t } from "./i18n";

/** Like 1:07.4, or with `digits` 0 like 1:07. */
export function clockTime(milliseconds: number, digits = 1): string {
  const time = Math.max(0, Math.floor(milliseconds));
  const two = (number: number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(time / 3_600_000);
  const minutes = hours ? `${hours}:${two(time / 60_000)}` : Math.floor(time / 60_000);
  const point = (0.5).toLocaleString(locale.value)[1];
  const fraction = digits ? point + String(1000 + (time % 1000)).slice(1, 1 + digits) : "";
  return `${minutes}:${two(time / 1000)}${fraction}`;
}

/** A daily puzzle's date. It is the server's, so the device's zone must not shift it. */
export const dayName = (day: string, parts: Intl.DateTimeFormatOptions = { dateStyle: "long" }) =>
  new Date(day).toLocaleDateString(locale.value, { timeZone: "UTC", ...parts });

/** Things named one after another, with no "and". */
export const seriesOf = (words: readonly string[]) =>
  new Intl.ListFormat(locale.value, { style: "narrow" }).format(words);

/** Facts side by side. Those that are false or empty are left out. */
export const dotted = (...facts: unknown[]) => facts.filter(Boolean).join(" · ");

export const setsOf = (sets: number) => t("{sets, plural, one{# set} other{# sets}}", { sets });

export const missesOf = (misses: number) =>
  t("{misses, plural, one{# miss} other{# misses}}", { misses });

/** The sets that a racer needs, or against the clock aims for. 0 if there is none to tell. */
export const targetOf = ({ goal, mode, format, evened }: Rules, terms?: Terms) =>
  terms?.target ||
  (evened ? 0 : goal || (mode === "puzzle" && !FORMATS[format].one_table ? PUZZLE_SETS : 0));
