// What people type or paste into a code field: a code, any of our links, or a message with one.

import { decoded, matchRoute, type RouteName } from "./routes";

const HOST = /\/\/[^/]*/g;
const PATH = /\/[a-z]+(\/[^/?#]+)?/gi;
const SECRET = /#([\w-]+)/;
const HOME = /:\/\/[^/]+\/?([?#]|$)/;
const CODE_IN_TEXT = /\b(\w{4}-\w{4}-\w{4}(-\d+min)?|[A-Z\d]{5}(-[A-Z\d]{5})?)\b/;
const CODE_LENGTHS: Record<number, RouteName> = { 5: "room", 10: "link", 12: "deal" };

const kindOf = (code: string) => CODE_LENGTHS[code.replace(/-\d+min$|[^\p{L}\d]/giu, "").length];

/** The `#` and secret of a kept room's invitation, which goes after its code. Empty if none. */
export const invitationIn = (text: string) => decoded(text).match(/#[a-z\d]{20}/i)?.[0] ?? "";

/** Where the text leads. What is no link or code goes to `otherwise`, whose refusal says why. */
export function readPasted(text: string, otherwise: RouteName): { name: RouteName; id: string } {
  // Decoded, because mail and chat apps wrap a link in one of their own.
  const words = text.split(/\s/).map(decoded);
  for (const path of words.flatMap((word) => word.replace(HOST, "").match(PATH) ?? [])) {
    const { name, id } = matchRoute(path);
    if (name) return { name, id: name === "link" ? (text.match(SECRET)?.[1] ?? "") : id };
  }
  if (words.some((word) => HOME.test(word))) return { name: "home", id: "" };
  const id = (text.match(CODE_IN_TEXT)?.[0] ?? text).trim().slice(0, 200);
  return { name: kindOf(id) ?? otherwise, id };
}
