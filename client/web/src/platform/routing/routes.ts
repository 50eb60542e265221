// Paths to and from the names in the route table, which is generated from the server's.

import { ROUTES } from "../../protocol.gen";

export type RouteName = keyof typeof ROUTES;

export const pathTo = (name: RouteName, id = "") => ROUTES[name].replace("*", () => id);

interface Game {
  day?: string | null;
  deal: string | null;
  rules: { seconds?: number };
}

/** The path at which a friend gets the same cards. */
export const gamePath = ({ day, deal, rules: { seconds } }: Game) =>
  day ? pathTo("day", day) : pathTo("deal", `${deal}${seconds ? `-${seconds / 60}min` : ""}`);

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Stands in the address bar for a code that the host has hidden. */
export const HIDDEN_CODE = "-";

/**
 * The route at a path, and its code, date or id. The name is undefined for an unknown path.
 * What sticks to a link in a message is dropped: punctuation, parameters and the next words.
 */
export function matchRoute(path: string): { name?: RouteName; id: string } {
  const tidy = decoded(path).replace(/[?&#].*|[^\p{L}\p{N}-]+$/gu, "");
  const [first = "", typed = "", ...rest] = tidy.split("/").filter(Boolean);
  const pattern = [`/${first}${typed && "/*"}`, ...rest].join("/").toLowerCase();
  const names = Object.keys(ROUTES) as RouteName[];
  // A space may also lie within a code, so it ends one only where the code is long enough.
  const whole = pattern === ROUTES.deal ? /^(\w-?){12,}/ : /^\w[\w\p{N}-]{4,}/u;
  const id = typed.match(whole)?.[0] ?? typed.slice(0, 200);
  return { name: names.find((name) => ROUTES[name] === pattern), id };
}
