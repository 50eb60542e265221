// The address bar as a signal, and what each history entry remembers.

import { signal } from "@preact/signals";
import type { ApiError } from "../i18n/errors";
import { stored } from "../storage/storage";

/** What a history entry remembers across a reload without showing it in the address. */
export interface HistoryState {
  /** How many entries of this site lie behind this one. */
  depth?: number;
  /** Entries of an earlier era are those of a player who was signed out. */
  era?: number;
  /** A room's or a device's code, or what was typed into the code field. */
  code?: string;
  /** The racers whom a spectator follows. */
  chosen?: readonly number[];
  /** The part of a finished race that is shown, and the ids of its other parts. */
  review?: { part: string; replay?: string | null; match?: string | null };
  slot?: string;
  round?: string;
  /** That round has ended. */
  over?: boolean;
  /** The day of a puzzle that was begun at today's address. */
  day?: string;
  month?: string;
  /** How many of the tables that follow a drill are done. */
  lesson?: number;
  /** The lessons were opened from a shared link's page, and lead back to it. */
  returns?: boolean;
}

interface Route {
  path: string;
  /** As it was on arriving. `remembered` gives it as it is. */
  state: HistoryState;
  /** Why a new room was refused. It shows in place of the path's screen until the next move. */
  createError?: ApiError;
}

export const remembered = (): HistoryState => history.state ?? {};

/** Add to the present entry, for a reload or a return by Back. */
export const remember = (more: HistoryState) =>
  history.replaceState({ ...remembered(), ...more }, "");

const era = stored("sessionStorage", "era", (found) => Number(found) || 0);

function read(): Route {
  const { depth, era: own = 0 } = remembered();
  if (depth !== undefined && own !== era.get())
    history.replaceState({ depth, era: era.get() }, "", "/");
  return { path: location.pathname, state: remembered() };
}

const depthOf = ({ depth = 0 }: HistoryState) => depth;

export const route = signal(read());

export function navigate(path: string, { replace = false, state = {} as HistoryState } = {}) {
  const stays = replace || (path === location.pathname && state.round === remembered().round);
  const depth = depthOf(remembered()) + (stays ? 0 : 1);
  history[stays ? "replaceState" : "pushState"]({ ...state, depth, era: era.get() }, "", path);
  route.value = read();
}

/** Go home, and have Back and Forward lead nowhere else that was visited so far. */
export function forgetHistory() {
  era.set(era.get() + 1);
  navigate("/", { replace: true });
}

/** Returns whether any was open. */
export function closeDialogs(): boolean {
  const open = document.querySelectorAll<HTMLDialogElement>("dialog[open]");
  for (const dialog of open) dialog.close();
  return open.length > 0;
}

let returning = false;

// Back closes an open menu and goes no further. It cannot be cancelled, so it is reversed.
addEventListener("popstate", () => {
  const steps = depthOf(route.peek().state) - depthOf(remembered());
  const isBack = returning && !steps;
  returning = closeDialogs() && steps > 0;
  if (returning) history.go(steps);
  else if (!isBack) route.value = read();
});

// Links within the site change the screen and keep the socket.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (link && plain && link.origin === location.origin && !link.download) {
    event.preventDefault();
    navigate(link.pathname);
  }
});
