// What the page does by itself, whichever screen is showing.

import { effect } from "@preact/signals";
import { reportLostSets } from "../game/play/unconfirmed";
import type { Client } from "../net/context";
import { currentRoom } from "../net/currentRoom";
import { navigate, remember, remembered } from "../platform/routing/router";
import { matchRoute, pathTo } from "../platform/routing/routes";
import { matching, stored } from "../platform/storage/storage";
import { commitAction } from "../platform/undo";
import { needScreens, retryScreens, whenLoaded } from "./lazy";
import { startSolo } from "./soloEffects";

export function startEffects(client: Client) {
  checkConnectionOnWake(client);
  startSolo(client);
  reloadWhenOutdated(client);
  whenLoaded(({ startRoomEffects }) => startRoomEffects(client));
  if (currentRoom.value) needScreens(); // Its race may start before the page is touched.
  client.connection.welcome.subscribe(retryScreens);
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

/** A page too old for its server loads itself again, and its token takes the seat back. */
function reloadWhenOutdated({ connection, session }: Client) {
  const own = document.querySelector<HTMLMetaElement>("meta[name=build]")?.content;
  const reloadedFor = stored("sessionStorage", "reloaded", matching(/./));
  effect(() => {
    const outdated = connection.status.value === "outdated";
    const wanted = outdated ? `after ${own}` : connection.welcome.value?.build;
    if (!wanted || wanted === own || (session.pendingCount.value > 0 && !outdated)) return;
    // Once for each build, or nodes in mid-upgrade could keep a page reloading for ever.
    // The history entry remembers where storage is blocked.
    if (reloadedFor.get() === wanted || remembered().reloadedFor === wanted) return;
    reloadedFor.set(wanted);
    remember({ reloadedFor: wanted });
    location.reload();
  });
}
