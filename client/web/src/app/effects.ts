// What the page does by itself, whichever screen is showing.

import { effect, untracked } from "@preact/signals";
import { closeDialogs, route } from "../lib/router";
import { matchRoute } from "../lib/routes";
import { matching, stored } from "../lib/storage";
import { commitAction } from "../lib/undo";
import { reportLostSets } from "../play/unconfirmed";
import type { Client } from "../state/context";
import { keptSeat, openRoom } from "../state/navigation";
import { showToast } from "../ui/toast";
import { retryScreens } from "./lazy";

export function startEffects(client: Client) {
  checkConnectionOnWake(client);
  reloadWhenOutdated(client);
  returnForRaces(client);
  exitWithTheScreen(client);
  noteRoomChanges(client);
  effect(() => void (client.connection.welcome.value && untracked(retryScreens)));
  addEventListener("pagehide", () => commitAction());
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

/** Nothing may cover a start. Someone reading a replay or the rules is taken back for it. */
function returnForRaces({ store }: Client) {
  let lastStart = "";
  effect(() => {
    const [room, race] = [store.room.value, store.race.value];
    if (!room || race?.phase !== "countdown") return;
    const start = `${room.code} ${race.number}`;
    if (start === lastStart) return;
    lastStart = start;
    closeDialogs();
    const isAway = room.kind !== "challenge" && matchRoute(location.pathname).name !== "room";
    if (isAway && store.amRacing.peek()) untracked(() => openRoom(room.code));
  });
}

/** Watching, and waiting for a quick race, end when their screen does. So does asking for a room. */
function exitWithTheScreen({ session, store }: Client) {
  route.subscribe(({ path }) => {
    const { name } = matchRoute(path);
    if (name === "room" || name === "watch") return;
    const room = store.room.value;
    const awaited = session.awaited()?.type;
    if (awaited === "quick" && name === "quick") return;
    if (awaited) session.abandon();
    else if (room && (store.mySeat.value === null || room.starts_by !== null)) session.leave();
  });
}

/** Keeps the way back to a seat, and says what going from room to room has cost. */
function noteRoomChanges({ session, store }: Client) {
  let wasSeated = false;
  session.joined.subscribe((joined) => {
    const room = store.room.value;
    const seated = !!joined && room?.kind === "hosted" && store.mySeat.value !== null;
    if (seated) keptSeat.set(room.code);
    else if (wasSeated && joined && room?.code !== keptSeat.get())
      showToast("Your seat in the room is kept. The menu leads back to it.");
    wasSeated = seated;
    if (joined) reportLostSets(store);
  });
}
