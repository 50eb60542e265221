import type * as Wire from "../../protocol.gen";
import { catalog, translated } from "./i18n";

/** Why a request was refused, or why this tab was put out of its room. */
export interface ApiError {
  code: Wire.Error["code"] | Wire.Ejected["why"];
  reason: string;
}

/** The server's English reason in the reader's language. In a catalog, `{0}` stands for anything. */
export function reasonOf({ reason }: Pick<ApiError, "reason">): string {
  const said = `refusal|${reason}`;
  for (const message of [said, ...Object.keys(catalog.value)]) {
    const pattern = message.replace(/[^\w{}]/g, "\\$&").replace(/{\d}/g, "(.*)");
    const values = message === said ? [] : said.match(`^${pattern}$`)?.slice(1);
    const text = values && translated(message, { ...values });
    if (text) return text;
  }
  return reason;
}
