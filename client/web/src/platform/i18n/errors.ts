import type * as Wire from "../../protocol.gen";
import { TITLES } from "../../protocol.gen";
import { locale, t, translated } from "./i18n";

/** Why a request was refused, or why this tab was put out of its room. */
export interface ApiError extends Partial<Pick<Wire.Error, "key" | "values">> {
  code: Wire.Error["code"] | Wire.Ejected["why"] | "offline";
  reason: string;
}

/** Said of whatever needs the server, while that is out of reach. */
export const noConnection = () =>
  t("No connection. This needs the server, and works again once it can be reached.");

export const offlineError = (): ApiError => ({
  code: "offline",
  reason: t("No connection. Try again once it is back."),
});

const titles: Record<string, Record<string, () => string>> = TITLES;

const shown = (name: string, value: unknown) =>
  Array.isArray(value)
    ? new Intl.ListFormat(locale.value, { type: "disjunction" }).format(value.map(String))
    : (titles[name]?.[String(value)]?.() ?? value);

/** In the reader's language. English, and a key that the catalog lacks, give the server's words. */
export function reasonOf({ key, values = {}, reason }: ApiError): string {
  const entries = Object.entries(values).map(([name, value]) => [name, shown(name, value)]);
  return translated(`refusal ${key}`, Object.fromEntries(entries)) ?? reason;
}

/** One of the server's refusals, given here in its place. `reason` has its placeholders. */
export const refusalOf = (refusal: ApiError, values: ApiError["values"] = {}): ApiError => ({
  ...refusal,
  values,
  reason: refusal.reason.replace(/{(\w+)}/g, (_, name) => String(shown(name, values[name]))),
});
