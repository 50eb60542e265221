// The ways from one screen to another that more than one screen offers.

import { savedName } from "../net/identity";
import { forgetRoom, mySeat } from "../net/mirror";
import { command, type Entry, endVisit, enter, place } from "../net/session";
import type { Rules } from "../protocol.gen";
import { lastMode } from "./prefs";
import { navigate } from "./router";

export const roomPath = (code: string, seated: boolean) => `/${seated ? "r" : "w"}/${code}`;

/** Ask for a room, and go there once it is given. */
export function goToRoom(entry: Entry, { replace = false } = {}) {
  enter(entry, (code) => navigate(roomPath(code, entry.type !== "watch"), { replace }));
}

export const raceAFriend = () => goToRoom({ type: "create", name: savedName() });

export function playMode(mode: Rules["mode"]) {
  lastMode.value = mode;
  navigate("/");
}

/** Takes whatever was typed or pasted. The server says what is wrong with it, if anything. */
export function playDeal(typed: string) {
  navigate(`/d/${encodeURIComponent(typed.replace(/^.*\/d\//i, ""))}`);
}

export function leaveRoom() {
  command({ type: mySeat.value === null ? "exit" : "leave" });
  endVisit(null);
  place.value = null;
  forgetRoom();
  navigate("/");
}
