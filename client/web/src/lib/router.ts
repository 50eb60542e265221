// The address bar as a signal.

import { signal } from "@preact/signals";
import type { ApiError } from "./errors";

/** What a history entry remembers across a reload without showing it in the address. */
export interface HistoryState {
  code?: string;
  round?: string;
  slot?: string;
}

interface Route {
  path: string;
  state: HistoryState;
  /** Why a new room was refused. It shows in place of the path's screen until the next move. */
  createError?: ApiError;
}

const read = (): Route => ({
  path: location.pathname,
  state: (history.state ?? {}) as HistoryState,
});

export const route = signal(read());

export function navigate(path: string, { replace = false, state = {} as HistoryState } = {}) {
  const isHere = path === location.pathname && state.round === read().state.round;
  history[replace || isHere ? "replaceState" : "pushState"](state, "", path);
  route.value = read();
}

addEventListener("popstate", () => {
  route.value = read();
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
