// What the page does by itself, whichever screen is showing.

import { reportLostSets } from "../game/play/unconfirmed";
import type { Client } from "../net/context";
import { currentRoom } from "../net/currentRoom";
import { retryLanguage } from "../platform/i18n/language";
import { navigate } from "../platform/routing/router";
import { matchRoute, pathTo } from "../platform/routing/routes";
import { commitAction } from "../platform/undo";
import { needScreens, retryScreens, whenLoaded } from "./lazy";
import { followReleases } from "./releases";
import { startSolo } from "./soloEffects";

export function startEffects(client: Client) {
  checkConnectionOnWake(client);
  startSolo(client);
  followReleases(client);
  whenLoaded((loaded) => {
    loaded.startRoomEffects(client);
    loaded.keepLearningInStep(client);
    loaded.keepForOffline(client);
  });
  if (currentRoom.value) needScreens(); // Its race may start before the page is touched.
  client.connection.welcome.subscribe(retryScreens);
  client.connection.welcome.subscribe(retryLanguage);
  client.session.joined.subscribe((joined) => joined && reportLostSets(client.store));
  addEventListener("pagehide", () => commitAction());
  // A reload just after Leave room must not sit down there again.
  if (client.session.isLeaving() && matchRoute(location.pathname).name === "room")
    navigate(pathTo("home"), { replace: true });
}

/** A socket can die during sleep with no close event. */
function checkConnectionOnWake({ connection: { check, ping } }: Client) {
  addEventListener("online", check);
  addEventListener("pageshow", check);
  addEventListener("offline", ping);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}
