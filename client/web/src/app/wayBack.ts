// Keeps "my current room" true: notes each room that is entered, and asks after it from elsewhere.

import { computed, effect, signal } from "@preact/signals";
import type { Client } from "../net/context";
import {
  type CurrentRoom,
  currentRoom,
  raceWaits,
  savedRoom,
  setCurrentRoom,
} from "../net/currentRoom";
import type { Session } from "../net/session";
import { route } from "../platform/routing/router";
import { matchRoute } from "../platform/routing/routes";
import type { FoundRoom } from "../protocol.gen";

/** Well within a countdown. */
const ASK_WITH_A_SEAT = 1000;
const ASK_OTHERWISE = 15_000;

const waits = signal<FoundRoom["waits"]>(null);

export function keepTheWayBack({ session, store }: Client) {
  const here = computed(() => {
    const room = session.joined.value ? store.room.value : null;
    return room?.kind === "hosted" || room?.kind === "quick" ? room.code : "";
  });
  const isSeated = computed(() => here.value !== "" && store.mySeat.value !== null);
  const isVisible = signal(!document.hidden);
  document.addEventListener("visibilitychange", () => {
    isVisible.value = !document.hidden;
  });

  // Of a player's tabs, the one that moved last decides. Watching does not give up a seat.
  effect(() => {
    const [code, known] = [route.value && here.value, currentRoom.peek()];
    const seated = isSeated.value || (known?.code === code && known.seated);
    if (code) setCurrentRoom({ code, seated });
  });
  addEventListener("storage", () => {
    const room = savedRoom();
    const isNews = JSON.stringify(room) !== JSON.stringify(currentRoom.peek());
    if (isNews && !here.peek()) currentRoom.value = room;
  });

  effect(() => {
    const room = currentRoom.value;
    void session.error.value; // After a refusal, too, the server says whether the room is gone.
    if (!room?.seated) waits.value = null;
    else if (isSeated.value) waits.value = store.amRacing.value ? "race" : "seat";
    const isIn = room?.seated ? isSeated.value : here.value !== "";
    return room && !isIn && isVisible.value ? keepAsking(session, room) : undefined;
  });
  effect(() => {
    raceWaits.value = waits.value === "race" && matchRoute(route.value.path).name !== "room";
  });

  // The player may have entered one on another device.
  if (!currentRoom.peek())
    session.query({ type: "find_room" }).then(
      ({ code }) => code && !currentRoom.peek() && setCurrentRoom({ code, seated: true }),
      () => {},
    );
}

/** A socket hears only the room that it is in, and playing alone takes it to another. */
function keepAsking(session: Session, { code, seated }: CurrentRoom) {
  let wanted = true;
  async function ask() {
    const question = { type: "find_room", code, watching: !seated } as const;
    const found = await session.query(question).catch(() => null);
    if (!wanted) return;
    if (found && seated) waits.value = found.waits;
    // Another tab may have entered a room meanwhile.
    if (found && found.code !== code && savedRoom()?.code === code)
      setCurrentRoom(found.code ? { code: found.code, seated } : null);
    else timer = setTimeout(ask, waits.peek() ? ASK_WITH_A_SEAT : ASK_OTHERWISE);
  }
  // After the request for the next room, which a move to another screen may be about to send.
  let timer = setTimeout(ask);
  return () => {
    wanted = false;
    clearTimeout(timer);
  };
}
