// What the page does by itself about solo rounds, whichever screen is showing.

import { effect } from "@preact/signals";
import { heldRounds, pauseLeft, toFetch } from "../game/alone/held";
import { hearDay, hearTime } from "../game/alone/today";
import type { Client } from "../net/context";
import { matchRoute } from "../platform/routing/routes";
import { needScreens } from "./lazy";

export function startSolo({ clock, connection, identity, store }: Client) {
  connection.welcome.subscribe((welcome) => welcome && hearDay(welcome));
  effect(() => {
    if (connection.welcome.value) hearTime(clock.now() + store.lateBy());
  });
  // This tab has come from its round by an address, and not by a button.
  if (!/^(home|deal|day|today)$/.test(matchRoute(location.pathname).name ?? ""))
    pauseLeft(identity.credentials().tab);
  // They are sent by the second download.
  if (toFetch.value.length || heldRounds.value.some(({ counted }) => !counted)) needScreens();
}
