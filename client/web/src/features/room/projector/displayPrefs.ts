// What a spectator chose for this tab's picture. It lasts through a reload, as a stream must.

import { signal } from "@preact/signals";
import { mediaQuery } from "../../../platform/storage/prefs";
import { oneOf, stored } from "../../../platform/storage/storage";

function tabSwitch(name: string) {
  const kept = stored<boolean>("sessionStorage", name, oneOf(false, true));
  const on = signal(kept.get());
  on.subscribe(kept.set);
  return on;
}

/** No controls are shown. */
export const clean = tabSwitch("clean");

/** The sets are listed under a delayed table. */
export const showSets = tabSwitch("sets");

// As in Projector.css.
export const wide = mediaQuery(
  "(orientation: landscape) and (min-width: 56em) and (min-height: 35em)",
);
