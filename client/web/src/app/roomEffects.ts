// What the page does by itself about rooms. Like their screens, it is in the second download.

import { computed, effect, untracked } from "@preact/signals";
import { forgetWithTheLesson } from "../features/classes/forgetting";
import { endWithThePlayer } from "../features/devices/switching";
import { shownTable } from "../game/alone/table";
import { keepUploading } from "../game/alone/uploads";
import { tappedIn } from "../net/classes";
import type { Client } from "../net/context";
import { setCurrentRoom } from "../net/currentRoom";
import { openRoom } from "../net/navigation";
import { ensureAvatar, keepTheAvatar } from "../net/profile";
import { navigate, remembered, route } from "../platform/routing/router";
import { HIDDEN_CODE, matchRoute, pathTo } from "../platform/routing/routes";
import { closeDialogs } from "../platform/routing/views";
import { knowsTheGame } from "../platform/storage/prefs";
import { keepStorage } from "../platform/storage/storage";
import { toast } from "../ui/toast";
import { keepTheWayBack } from "./wayBack";

export function startRoomEffects(client: Client) {
  returnForRaces(client);
  exitWithTheScreen(client);
  keepTheWayBack(client);
  followTheCode(client);
  keepTheAvatar(client);
  shownTable.subscribe((table) => table && ensureAvatar(client));
  endWithThePlayer(client);
  forgetWithTheLesson(client);
  noteProgress(client);
  keepUploading(client);
}

/** Someone who has played a round through needs no lessons, and has something to lose. */
function noteProgress({ store }: Client) {
  const hasPlayed = computed(() => {
    const { race, myRun } = shownTable.value?.client.store ?? store;
    return race.value?.phase === "over" && (myRun.value?.sets ?? 0) > 1;
  });
  hasPlayed.subscribe((played) => {
    if (!played || tappedIn.value) return;
    knowsTheGame.value = true;
    keepStorage();
  });
}

/**
 * Nothing may cover a start. The server takes whoever is in the room to have seen it, so someone
 * reading a replay or the rules is taken back, also for a race that began while they were offline.
 */
function returnForRaces({ store }: Client) {
  let lastStart = "";
  effect(() => {
    const [room, race] = [store.room.value, store.race.value];
    if (!room || !race || !(race.phase === "countdown" || store.amRacing.value)) return;
    const start = `${room.code} ${race.number}`;
    if (room.kind === "solo" || start === lastStart) return;
    lastStart = start;
    closeDialogs();
    if (race.phase === "countdown") toast.value = "";
    const isAway = room.kind !== "challenge" && matchRoute(location.pathname).name !== "room";
    if (isAway && store.amRacing.peek()) untracked(() => openRoom(room.code));
  });
}

/** Watching, and waiting for a quick race, end when their screen does. So does asking for a room. */
function exitWithTheScreen({ session, store }: Client) {
  let last = route.peek();
  route.subscribe((next) => {
    if (next === last) return;
    last = next;
    const { name } = matchRoute(next.path);
    if (name === "room" || name === "watch") return;
    const room = store.room.value;
    const awaited = session.awaited()?.type;
    if (awaited === "quick" && name === "quick") return;
    if (awaited) session.abandon();
    else if (!room) return;
    else if (store.mySeat.value === null) session.exit();
    else if (room.starts_by !== null) {
      session.leave();
      setCurrentRoom(null);
    }
    // Whoever walks out on a countdown will not see the cards, and must count as absent.
    else if (room.kind === "hosted" && store.race.value?.phase === "countdown") session.exit();
  });
}

/** A kept room's address follows a change of code. The screen shows the code once it may. */
function followTheCode({ store }: Client) {
  let last = store.room.peek();
  store.room.subscribe((room) => {
    const { name } = matchRoute(route.peek().path);
    const hasMoved = room?.kept && room.kept === last?.kept && room.code !== last.code;
    last = room;
    if (hasMoved && (name === "room" || name === "watch"))
      navigate(pathTo(name, HIDDEN_CODE), {
        replace: true,
        state: { ...remembered(), code: room.code },
      });
  });
}
