// One round alone, from its untouched table to its results.

import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { pauseLeft } from "../../game/alone/held";
import { type HeldRound, hasClock, isOfKnownDeal, newRound } from "../../game/alone/round";
import { createTable, type SoloTable, shownTable } from "../../game/alone/table";
import { whyNot } from "../../game/cards/card";
import { CardRow } from "../../game/cards/Face";
import type { PlayController } from "../../game/play/controller";
import { Play } from "../../game/play/Play";
import { ClientContext, useClient } from "../../net/context";
import { useDelayedOff } from "../../net/hooks";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { navigate, remember, route } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { commitAction } from "../../platform/undo";
import type { RaceView } from "../../protocol.gen";
import { NAME } from "../../ui/Screen";
import { Modes } from "./Modes";
import { RaceLinks } from "./RaceLinks";
import { Waiting } from "./Waiting";
import "./Solo.css";

const TICK = 100;

/** The parts of this screen that come with the second download. */
export interface LazyParts {
  results(table: SoloTable): ComponentChildren;
  player(): ComponentChildren;
  homework(): ComponentChildren;
  daily(): ComponentChildren;
  cover(table: SoloTable, controller: PlayController): ComponentChildren;
}

/** Beside the clock and the count there is room for about twenty letters. */
const titleOf = (day: string) =>
  dayName(day, { dateStyle: dayName(day).length > 20 ? "medium" : "long" });

/** Key it by the round's id. */
export function SoloRound({ parts, round: first }: { parts: LazyParts; round: HeldRound }) {
  const client = useClient();
  const { id, slot, deal, seconds, day } = first;
  const table = useMemo(() => createTable(client, newRound(slot, deal, seconds, day, id)), []);
  const race = table.client.store.race.value as RaceView;
  const { started_at: begun, face_down, over } = table.round.value;
  useOnScreen(table);
  useLookUp(table);

  useLayoutEffect(() => {
    // A finished round frees its slot, and stays with its history entry for Back and a reload.
    remember({ slot, round: over ? id : undefined, day: (begun && day) || undefined });
  }, [begun, over, route.value]);

  if (!useDelayedOff(!over)) return parts.results(table);
  // Whoever arrives at the front door may want something other than the round they left there.
  const isHome = !begun || !(isOfKnownDeal(first) || route.value.state.slot);
  const home = {
    waiting: (
      <Waiting homework={parts.homework} daily={day ? undefined : parts.daily}>
        {parts.player()}
      </Waiting>
    ),
    actions: (
      <RaceLinks primary={!day}>
        {day && (
          <button type="button" onClick={() => navigate(pathTo("days"))}>
            {t("Past puzzles")}
          </button>
        )}
      </RaceLinks>
    ),
  };
  return (
    <ClientContext.Provider value={table.client}>
      <Play
        key={face_down}
        race={race}
        ready
        solo
        title={day ? titleOf(day) : NAME}
        lead={
          <>
            <Modes race={race} />
            {race.rules.mode !== "puzzle" && <Examples />}
          </>
        }
        cover={(controller) => parts.cover(table, controller)}
        home={isHome ? home : undefined}
      />
    </ClientContext.Provider>
  );
}

/** A round runs only while it is on the screen. Going to any other pauses it. */
function useOnScreen(table: SoloTable) {
  const { identity, session, store } = useClient();
  useLayoutEffect(() => {
    commitAction(); // It was meant for the room that is being left.
    if (session.memberOf() || store.room.peek()) session.exit();
  }, [route.value]);

  useLayoutEffect(() => {
    const pauseOthers = () => pauseLeft(identity.credentials().tab, shownTable.peek()?.id);
    const round = table.round.peek();
    shownTable.value = table;
    pauseOthers();
    // With no clock to watch, there is nothing to get ready for.
    if (round.left && !hasClock(round)) table.resume();
    const stopShowing = effect(table.show);
    const timer = round.seconds ? setInterval(table.endIfTimeIsUp, TICK) : undefined;
    document.addEventListener("visibilitychange", table.noteTime);
    return () => {
      commitAction();
      stopShowing();
      clearInterval(timer);
      document.removeEventListener("visibilitychange", table.noteTime);
      if (shownTable.peek() === table) shownTable.value = null;
      // The next screen may show the same round.
      queueMicrotask(pauseOthers);
    };
  }, []);
}

/** Another device may have played this deal while this one was offline or out of sight. */
function useLookUp(table: SoloTable) {
  const isOnline = useClient().connection.status.value === "online";
  useEffect(() => {
    const round = table.round.peek();
    if (!isOnline || !isOfKnownDeal(round)) return;
    const lookUp = () => table.round.peek().counted || table.lookUp();
    lookUp();
    addEventListener("focus", lookUp);
    return () => removeEventListener("focus", lookUp);
  }, [isOnline]);
}

const NEAR_MISS = [0, 4, 26];

/** Two examples, for screens with room beside the table. */
const Examples = () => (
  <div class="examples">
    <p>
      <b class="good">{t("A set.")}</b> {t("One color, one shape, three different numbers.")}
    </p>
    <CardRow cards={[12, 13, 14]} starter />
    <p>
      <b class="bad">{t("Not a set.")}</b> {whyNot(NEAR_MISS)}
    </p>
    <CardRow cards={NEAR_MISS} starter />
  </div>
);
