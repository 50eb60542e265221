// What the page does by itself, whichever screen is showing.

import { effect, untracked } from "@preact/signals";
import { amRacing, race, room } from "../net/mirror";
import { unanswered } from "../net/session";
import { link, welcome } from "../net/socket";
import { roomPath } from "./going";
import { navigate } from "./router";
import { matching, stored } from "./storage";

/** A page too old for its server loads itself again, and its token takes the seat back. */
export function reloadWhenOutdated() {
  const own = document.querySelector<HTMLMetaElement>("meta[name=build]")?.content;
  const reloadedFor = stored("sessionStorage", "reloaded", matching(/./));
  effect(() => {
    const outdated = link.value === "outdated";
    const wanted = outdated ? `after ${own}` : welcome.value?.build;
    if (!wanted || wanted === own || (unanswered.value > 0 && !outdated)) return;
    // Once for each build, or nodes in mid-upgrade could keep a page reloading for ever.
    // The history entry remembers where storage is blocked.
    if (reloadedFor.get() === wanted || history.state?.reloadedFor === wanted) return;
    reloadedFor.set(wanted);
    history.replaceState({ ...history.state, reloadedFor: wanted }, "");
    location.reload();
  });
}

/** Someone reading a replay or the rules keeps their seat, and is called back for the start. */
export function returnForRaces() {
  let called = "";
  effect(() => {
    const [here, current] = [room.value, race.value];
    if (!here || here.kind === "challenge" || current?.phase !== "countdown" || !amRacing.value)
      return;
    const start = `${here.code} ${current.number}`;
    if (start !== called && !/^\/r\//i.test(location.pathname)) {
      untracked(() => navigate(roomPath(here.code, true)));
    }
    called = start;
  });
}
