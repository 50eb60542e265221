// Two at one screen: choosing who plays, the game, and its result. Nothing here uses the server.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ClientContext, useClient } from "../../net/context";
import { useDelayedOff } from "../../net/hooks";
import { useView } from "../../platform/routing/views";
import { Around } from "./Around";
import { Outcome } from "./Outcome";
import { peopleAt, type Setup } from "./people";
import { Seating } from "./Seating";
import { Sitting } from "./sitting";

export function OneScreen() {
  const client = useClient();
  const sitting = useMemo(() => new Sitting(), []);
  // The table's parts then follow the game's clock, and not the server's.
  const local = useMemo(() => ({ ...client, clock: { ...client.clock, now: sitting.now } }), []);
  const [isSeated, setSeated] = useView("game");
  const showsTable = useDelayedOff(sitting.isUnfinished);
  useOtherTabs(sitting);
  useLayoutEffect(() => {
    addEventListener("touchend", tapBesideOtherFingers, { passive: false });
    return () => removeEventListener("touchend", tapBesideOtherFingers);
  }, []);

  const begin = (setup: Setup) => {
    sitting.begin(setup);
    setSeated(true);
  };
  const resume = () => {
    sitting.resume();
    setSeated(true);
  };
  const current = sitting.current.value;
  if (!isSeated || !current)
    return <Seating onStart={begin} onResume={sitting.isUnfinished ? resume : undefined} />;

  const { saved, game } = current;
  const people = peopleAt(saved.setup.seats);
  return showsTable ? (
    <ClientContext.Provider value={local}>
      <Around key={saved.deal} sitting={sitting} game={game} people={people} />
    </ClientContext.Provider>
  ) : (
    <Outcome
      game={game}
      people={people}
      onAgain={() => begin(saved.setup)}
      onChange={() => setSeated(false)}
    />
  );
}

/** Another tab may play this game on, or rename or remove one of its players. */
function useOtherTabs(sitting: Sitting) {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const follow = () => {
      sitting.load();
      redraw({});
    };
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);
}

/** A browser makes no click while another finger rests on the screen. */
function tapBesideOtherFingers(event: TouchEvent) {
  if (!event.touches.length || event.defaultPrevented) return;
  for (const { target, clientX, clientY } of event.changedTouches) {
    const button = (target as Element).closest<HTMLElement>("button:not(.card, .pad)");
    if (!button?.contains(document.elementFromPoint(clientX, clientY))) continue;
    if (event.cancelable) event.preventDefault();
    button.click();
  }
}
