// Whether the screen in sight depends on the server. If not, a lost connection is no news.

import { tappedIn } from "../net/classes";
import type { Session } from "../net/session";
import { route } from "../platform/routing/router";
import { matchRoute, type RouteName } from "../platform/routing/routes";

const TABLES: RouteName[] = ["home", "deal", "day", "today"];
const ALONE: RouteName[] = [...TABLES, "days", "learn", "practise", "help", "oneScreen"];

export const isAt = (...names: RouteName[]) =>
  names.some((name) => name === matchRoute(route.value.path).name);

/** The screen is that of a room, or of a round that the server holds. */
export const isInRoom = ({ joined: { value: joined } }: Session) =>
  joined !== null &&
  (isAt("room", "watch", "challenge", "assignment") || (isAt(...TABLES) && /^solo/.test(joined)));

/** A school device with a pupil's name on loan has to know that it still has it. */
export const needsServer = (session: Session) =>
  (!!matchRoute(route.value.path).name && !isAt(...ALONE)) ||
  isInRoom(session) ||
  tappedIn.value !== "";
