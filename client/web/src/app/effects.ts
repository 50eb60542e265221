// What the page does by itself, whichever screen is showing.

import { effect, untracked } from "@preact/signals";
import { navigate } from "../lib/router";
import { matchRoute } from "../lib/routes";
import { matching, stored } from "../lib/storage";
import type { Client } from "../state/context";
import { roomPath } from "../state/navigation";

export function startEffects(client: Client) {
  checkConnectionOnWake(client);
  reloadWhenOutdated(client);
  returnForRaces(client);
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
    if (reloadedFor.get() === wanted || history.state?.reloadedFor === wanted) return;
    reloadedFor.set(wanted);
    history.replaceState({ ...history.state, reloadedFor: wanted }, "");
    location.reload();
  });
}

/** Someone reading a replay or the rules keeps their seat, and is taken back for the start. */
function returnForRaces({ store }: Client) {
  let lastStart = "";
  effect(() => {
    const [room, race] = [store.room.value, store.race.value];
    if (!room || room.kind === "challenge" || race?.phase !== "countdown" || !store.amRacing.value)
      return;
    const start = `${room.code} ${race.number}`;
    if (start !== lastStart && matchRoute(location.pathname).name !== "room") {
      untracked(() => navigate(roomPath(room.code, true)));
    }
    lastStart = start;
  });
}
