// The address bar as a signal, and what each history entry remembers.
//
// A page has one entry, and one more for each view that is opened over it, such as a dialog.
// Moving through history is asynchronous, so a view that closes by itself leaves its entry spent:
// the next view or page takes that entry, and Back passes over it.

import { signal } from "@preact/signals";
import type { ApiError } from "../i18n/errors";
import { stored } from "../storage/storage";

/** What a history entry remembers across a reload without showing it in the address. */
export interface HistoryState {
  /** How many pages of this site lie behind this one. */
  depth?: number;
  /** Entries of an earlier era are those of another player. */
  era?: number;
  /** The same in all entries of one page. */
  page?: number;
  /** How many of the page's entries lie behind this one. */
  level?: number;
  /** The open views, the topmost last. */
  views?: string[];
  /** The build for which this page has reloaded itself. */
  reloadedFor?: string;
  /** A room's or a device's code, or what was typed into the code field. */
  code?: string;
  /** Linking with that code has been agreed to. */
  agreed?: boolean;
  /** The page was loaded because its player was taken off the device. */
  tookOff?: boolean;
  /** How many of that player's rounds had not reached the server. */
  lost?: number;
  /** The racers whom a spectator follows. */
  chosen?: readonly number[];
  /** The part of a finished race that is shown, and the ids of its other parts. */
  review?: { part: string; replay?: string | null; match?: string | null };
  /** The one pupil whose card is shown. */
  pupil?: string;
  slot?: string;
  round?: string;
  /** That round has ended. */
  over?: boolean;
  /** The day of a puzzle that was begun at today's address. */
  day?: string;
  /** A daily puzzle is to be played once more, whatever came of it before. */
  again?: boolean;
  month?: string;
  /** How many of the tables that follow a drill are done. */
  lesson?: number;
  /** The lessons were opened from a shared link's page, or the rules from the lessons, and lead back. */
  returns?: boolean;
}

interface Route {
  path: string;
  /** As it was on arriving. `remembered` gives it as it is. */
  state: HistoryState;
  /** Why a new room was refused. It shows in place of the path's screen until the next move. */
  createError?: ApiError;
}

type Entry = HistoryState & Required<Pick<HistoryState, "depth" | "level" | "views">>;

const PAGES_KEPT = 20;

const era = stored("sessionStorage", "era", (found) => Number(found) || 0);
/** Each recent page as it was last written. Only the present entry can be brought up to date. */
const pages = stored("sessionStorage", "pages", (found): [Entry, address: string][] =>
  Array.isArray(found) ? found.filter((each) => each?.[0]?.page) : [],
);

export const remembered = (): Entry => ({ depth: 0, level: 0, views: [], ...history.state });

/** The present entry. Unlike `route`, it follows every write. */
export const entry = signal(remembered());

export function write(state: Entry, address = location.href, push = false) {
  history[push ? "pushState" : "replaceState"](state, "", address);
  const others = pages.get().filter(([{ page }]) => page !== state.page);
  pages.set([...others.slice(-PAGES_KEPT), [state, location.href]]);
  entry.value = state;
}

/** Add to the present entry, for a reload or a return by Back. */
export const remember = (more: HistoryState, address?: string) =>
  write({ ...remembered(), ...more }, address);

/** A view with such a name is not opened again by a reload or by Forward. */
export const PASSING = "#";
const lasts = (view: string) => !view.startsWith(PASSING);

const read = (): Route => ({ path: location.pathname, state: remembered() });

/** Bring the entry that the browser has landed on up to date. */
function arrive(views = remembered().views.filter(lasts)) {
  const own = remembered();
  const { page = Math.random(), depth, level } = own;
  const [state, address] = pages
    .get()
    .find(([each]) => each.page === page && each.level !== level) ?? [own];
  const place = { page, depth, level, era: era.get() };
  if (history.state && (own.era ?? 0) !== place.era) write({ ...place, views: [] }, "/");
  else write({ ...state, ...place, views }, address);
}

arrive();
export const route = signal(read());

export function navigate(path: string, { replace = false, state = {} as HistoryState } = {}) {
  const { page, depth, level, views, round } = remembered();
  const next = { ...state, era: era.get() };
  if (replace || (path === location.pathname && state.round === round)) {
    const open = views.filter((view) => !lasts(view) || state.views?.includes(view));
    write({ ...next, page, depth, level, views: open }, path);
  } else {
    const place = { page: Math.random(), depth: depth + 1, level: 0, views: [] };
    write({ ...next, ...place }, path, level <= views.filter(lasts).length);
  }
  route.value = read();
}

/** Have Back and Forward lead to nothing that was visited so far. */
export function forgetHistory(address = "/", state: HistoryState = {}) {
  era.set(era.get() + 1);
  pages.set([]);
  const { page, depth, level, views } = remembered();
  const open = views.filter((view) => !lasts(view));
  write({ page, depth, level, views: open, era: era.get(), ...state }, address);
}

addEventListener("popstate", () => {
  const [from, { page, level, era: own }] = [entry.peek(), remembered()];
  const isSamePage = page === from.page;
  const isBack = isSamePage && level < from.level;
  if (isSamePage && own !== from.era) history.replaceState({ ...from, level }, "");
  arrive(isBack ? from.views.slice(0, level) : undefined);
  if (!isSamePage) route.value = read();
  else if (isBack && from.views.length <= level) history.go(from.views.length - 1 - level);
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
