// A school device forgets its pupil as soon as the name is no longer its own.

import { computed, effect, signal, untracked } from "@preact/signals";
import { followOtherTabs, isPupil, setTapped, tappedIn } from "../../net/classes";
import type { Client } from "../../net/context";
import { currentRoom, setCurrentRoom } from "../../net/currentRoom";
import { needsServer } from "../../net/needsServer";
import type { ApiError } from "../../platform/i18n/errors";
import { forgetHistory, navigate, remembered } from "../../platform/routing/router";
import { matchRoute, pathTo } from "../../platform/routing/routes";
import { closeDialogs } from "../../platform/routing/views";
import "./classes.css";

const ASKED_EVERY = 5000;
/** Longer than a dropout in mid-race, and shorter than the break between two lessons. */
const TRUSTED_OFFLINE = 30_000;

const isVisible = signal(!document.hidden);
/** The device may have changed hands since the server last said whose it is. */
const isUnsure = signal(false);
/** Playing alone is the device's own, and goes on. */
export const isCovered = computed(() => isUnsure.value && needsServer());

export const isGone = (error?: ApiError) =>
  error?.code === "unknown_room" || error?.code === "room_expired";

const isFinal = (error: ApiError) => error.code === "no_lesson" || isGone(error);

/** In the room it is told. Anywhere else, and after sleep or a restart, it has to ask. */
export function forgetWithTheLesson(client: Client) {
  const { connection, session, store } = client;
  addEventListener("storage", followOtherTabs);
  noteTheTap(client);
  coverWhileUnsure(client);
  effect(() => {
    const code = tappedIn.value;
    const isIn = session.joined.value === `join ${code}` && store.mySeat.value !== null;
    const mustAsk = isUnsure.value ? isVisible.value : !isIn;
    if (!code || !mustAsk || connection.status.value !== "online") return;
    void session.error.value;
    let wanted = true;
    async function ask() {
      const roll = session.query({ type: "get_roll", code });
      const isOver = await roll.then(
        ({ yours }) => !yours,
        (error) => isFinal(error) || null,
      );
      if (!wanted) return;
      if (isOver) return forget(client, code);
      timer = setTimeout(ask, ASKED_EVERY);
      if (isOver === false) isUnsure.value = false;
    }
    let timer = setTimeout(ask);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  });
}

/** A tablet that wakes in another child's hands shows nothing of the pupil until it has asked. */
function coverWhileUnsure({ connection }: Client) {
  document.addEventListener("visibilitychange", () => {
    isVisible.value = !document.hidden;
  });
  const doubt = () => {
    isUnsure.value = true;
  };
  effect(() => {
    if (!tappedIn.value) isUnsure.value = false;
    else if (!isVisible.value) doubt();
    else if (connection.status.value !== "online") {
      const timer = setTimeout(doubt, TRUSTED_OFFLINE);
      return () => clearTimeout(timer);
    }
    return undefined;
  });
  isUnsure.subscribe((is) => document.body.classList.toggle("unsure", is));
  // An open dialog would keep the way out from being pressed.
  effect(() => {
    if (isCovered.value && connection.isOffline.value) untracked(closeDialogs);
  });
  isCovered.subscribe((is) => document.body.classList.toggle("covered", is));
}

/** By the code as the room has it, which may be new. A pupil's own device lists the class. */
function noteTheTap({ session, store }: Client) {
  session.joined.subscribe(async (joined) => {
    const room = store.room.peek();
    if (!joined || !room || !isPupil(store.me.peek(), room)) return;
    const own = await session.query({ type: "get_my_rooms" }).catch(() => null);
    if (own?.rooms.every(({ id }) => id !== room.kept)) setTapped(room.code);
  });
}

export function forget({ session, store }: Client, code: string) {
  setTapped("");
  if (currentRoom.value?.code === code) setCurrentRoom(null);
  if (store.room.value?.kind === "solo") session.exit(); // It may be their homework.
  if (!session.joined.value) store.clear();
  closeDialogs();
  // The class's own address shows its door, where the next pupil begins.
  const { name } = matchRoute(location.pathname);
  if (name === "room" || name === "watch")
    return forgetHistory(location.pathname, { code: remembered().code });
  forgetHistory();
  navigate(pathTo("home"), { replace: true });
}
