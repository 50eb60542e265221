// Paths to and from the names in the route table, which is generated from the server's.

import { ROUTES } from "../protocol.gen";

export type RouteName = keyof typeof ROUTES;

export const pathTo = (name: RouteName, id = "") => ROUTES[name].replace("*", () => id);

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The route at a path, and its code, date or id. The name is undefined for an unknown path. */
export function matchRoute(path: string): { name?: RouteName; id: string } {
  const [first = "", id = "", ...rest] = path.split("/").filter(Boolean).map(decoded);
  const pattern = `/${first.toLowerCase()}${id && "/*"}`;
  const names = rest.length ? [] : (Object.keys(ROUTES) as RouteName[]);
  return { name: names.find((name) => ROUTES[name] === pattern), id: id.slice(0, 200) };
}
