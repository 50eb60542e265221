// A page that is older than its server loads itself again, at a moment when that costs nothing.

import { effect } from "@preact/signals";
import { holdsOnlyCopy } from "../game/alone/held";
import type { Client } from "../net/context";
import { isAt, needsServer } from "../net/needsServer";
import { remember, remembered, route } from "../platform/routing/router";
import { matching, stored } from "../platform/storage/storage";
import { waitingAction } from "../platform/undo";

const LOOK_EVERY = 200;
/** A table that is being played on. An untouched one shows as home. */
const PLAYING = ".screen.play:not(.home)";

export function followReleases({ connection, identity, session, store }: Client) {
  const own = document.querySelector<HTMLMetaElement>("meta[name=build]")?.content;
  const reloadedFor = stored("sessionStorage", "reloaded", matching(/./));
  let touchedOn: unknown;
  for (const gesture of ["pointerdown", "keydown"])
    addEventListener(gesture, () => {
      touchedOn = route.peek();
    });

  /** A screen that has been used may hold a result or a half-filled form, so it is left first. */
  function isAtRest() {
    const race = store.race.value;
    if (identity.isFleeting || holdsOnlyCopy()) return false;
    if (waitingAction.value || document.querySelector(PLAYING)) return false;
    return isAt("room", "watch") ? !race || race.phase === "over" : touchedOn !== route.value;
  }

  effect(() => {
    const status = connection.status.value;
    const isRefused = status === "outdated";
    const wanted = isRefused
      ? `after ${own}`
      : status === "online" && connection.welcome.value?.build;
    // Once for each build, or nodes in mid-upgrade could keep a page reloading for ever.
    // The history entry remembers where storage is blocked.
    if (!wanted || [own, reloadedFor.get(), remembered().reloadedFor].includes(wanted)) return;
    let isFetched = false;
    fetchRelease(isRefused).then((fetched) => {
      isFetched = fetched;
    });
    const timer = setInterval(() => {
      const isStuck = isRefused && needsServer();
      const isWaiting = !isRefused && session.pendingCount.value > 0;
      if (!isFetched || isWaiting || !(isStuck || isAtRest())) return;
      clearInterval(timer);
      reloadedFor.set(wanted);
      remember({ reloadedFor: wanted });
      location.reload();
    }, LOOK_EVERY);
    return () => clearInterval(timer);
  });
}

/** Whether a reload will now get what the server has, and not the service worker's older copy. */
async function fetchRelease(atAnyCost: boolean): Promise<boolean> {
  const registration = await navigator.serviceWorker?.getRegistration().catch(() => {});
  if (!registration) return true;
  if (!(await registration.update().catch(() => null))) return false;
  const isNew = await takesOver(registration.installing ?? registration.waiting);
  return isNew || (atAnyCost && registration.unregister());
}

const takesOver = (worker: ServiceWorker | null) =>
  new Promise<boolean>((resolve) => {
    if (!worker) return resolve(true);
    worker.addEventListener("statechange", () => {
      if (/activated|redundant/.test(worker.state)) resolve(worker.state === "activated");
    });
  });
