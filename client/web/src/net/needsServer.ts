// Whether the screen in sight depends on the server. If not, a lost connection is no news.

import { route } from "../platform/routing/router";
import { matchRoute, type RouteName } from "../platform/routing/routes";
import { tappedIn } from "./classes";

/** `undefined` stands for an address with no page. */
export const isAt = (...names: (RouteName | undefined)[]) =>
  names.includes(matchRoute(route.value.path).name);

/** The lessons of a pupil who has tapped their name are kept by the server alone. */
export const needsServer = () =>
  isAt("learn", "practise")
    ? tappedIn.value !== ""
    : !isAt("home", "deal", "day", "today", "days", "help", "oneScreen", undefined);
