// Who is who in a class's room, and whether this device has a pupil's name on loan.

import { signal } from "@preact/signals";
import { ownStored } from "../platform/storage/players";
import { matching } from "../platform/storage/storage";
import type { RoomView, SeatView } from "../protocol.gen";

export const isClass = (room: RoomView | null) => !!room?.teachers.length;

export const isTeacher = (seat: SeatView | undefined, room: RoomView | null) =>
  !!seat && !!room?.teachers.includes(seat.seat);

export const isPupil = (seat: SeatView | undefined, room: RoomView | null) =>
  isClass(room) && seat?.kind === "human" && !isTeacher(seat, room);

const asCode = matching(/^\w+$/);
const inBrowser = ownStored("localStorage", "tapped", asCode);
/** Each tab has a history of its own to forget, even if another tab has heard of the end first. */
const inTab = ownStored("sessionStorage", "tapped", asCode);

/** The code of the class in which a name was tapped here. The name itself is never stored. */
export const tappedIn = signal(inBrowser.get() || inTab.get());
inTab.set(tappedIn.peek());

export function setTapped(code: string) {
  for (const place of [inBrowser, inTab]) place.set(code);
  tappedIn.value = code;
}

/** A tap in one tab holds for all. */
export function followOtherTabs() {
  const code = inBrowser.get();
  if (code && code !== tappedIn.peek()) setTapped(code);
}
