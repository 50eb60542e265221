// Whether the screen in sight depends on the server. If not, a lost connection is no news.

import { tappedIn } from "../net/classes";
import { route } from "../platform/routing/router";
import { matchRoute, type RouteName } from "../platform/routing/routes";

/** `undefined` stands for an address with no page. */
export const isAt = (...names: (RouteName | undefined)[]) =>
  names.includes(matchRoute(route.value.path).name);

/** A school device with a pupil's name on loan has to know that it still has it. */
export const needsServer = () =>
  tappedIn.value !== "" ||
  !isAt(
    "home",
    "deal",
    "day",
    "today",
    "days",
    "learn",
    "practise",
    "help",
    "oneScreen",
    undefined,
  );
