// Everything that a player reads goes through here. docs/programmers/contributing.md says how.

import { signal } from "@preact/signals";
import type { ComponentChild, VNode } from "preact";

type Values = Record<string, unknown>;
type Compiled = (values?: Values) => unknown[];

export type Catalog = Record<string, Compiled>;

/** The translations in use. English needs none. Whatever reads one is redrawn when they change. */
export const catalog = signal<Catalog>({});

/** For `Intl`: the language in use, in the browser's own variety if it has one. */
export const locale = signal("en");

/** The placeholders of a message. A brace straight after a word opens a plural's case instead. */
type Names<Text> = Text extends `${infer Before}{${infer After}`
  ?
      | (Before extends "" | `${string}${" " | "|" | "(" | "–" | "+" | "R" | "\n"}`
          ? NameAt<After>
          : never)
      | Names<After>
  : never;
type NameAt<Text> = Text extends `${infer Name}}${string}`
  ? Name extends `${infer Head},${string}`
    ? Head
    : Name
  : never;
type Given<Text, Value> = [Names<Text>] extends [never]
  ? [agreement?: Record<"gender" | "number", Value>]
  : [values: Record<Names<Text> & string, Value>];

/** The build has turned the message into its key in the catalogs and its English. */
function partsOf(message: unknown, values?: Values) {
  const [key, english] = message as [number, string | Compiled];
  const found = catalog.value[key] ?? english;
  return typeof found === "string" ? [found] : found(values).flat(9);
}

/** Someone's own text, for where `bdi` cannot go. Left alone while all runs left to right. */
export const isolated = (text: string) =>
  /[\u0590-\u08ff\ufb1d-\ufefc]/.test(text) || globalThis.document?.dir === "rtl"
    ? `\u2068${text}\u2069`
    : text;

/** A message as text. Call it while drawing, so that the text follows the language. */
export function t<Text extends string>(message: Text, ...given: Given<Text, string | number>) {
  const values: Values = { ...given[0] };
  for (const own of ["name", "owner", "room", "path"]) values[own] &&= isolated(`${values[own]}`);
  return partsOf(message, values).join("");
}

/** A message whose values may be elements. */
export const rich = <Text extends string>(
  message: Text,
  ...values: Given<Text, ComponentChild>
): VNode => <>{partsOf(message, values[0])}</>;

/** The translation of something that the server says in English, if there is one. */
export const translated = (message: string, values?: Values) =>
  catalog.value[message]?.(values).flat(9).join("");
