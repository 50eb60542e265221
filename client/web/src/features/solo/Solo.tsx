// Which round home and a deal's address show: the one that was left there, or a fresh one.

import { useMemo, useRef } from "preact/hooks";
import { MODE_NAMES, modeOf, randomDeal } from "../../engine/codes";
import { heldRound, heldRounds, settle, toFetch, untouched } from "../../game/alone/held";
import { newRound, slotOf } from "../../game/alone/round";
import { shownTable } from "../../game/alone/table";
import { useClient } from "../../net/context";
import { route } from "../../platform/routing/router";
import { lastMode, lastSeconds } from "../../platform/storage/prefs";
import { MODES } from "../../protocol.gen";
import { Loading } from "../../ui/Screen";
import { type LazyParts, SoloRound } from "./SoloRound";

interface Props {
  parts: LazyParts;
  /** In its standard spelling, with a time limit that suits it. */
  deal?: string;
  seconds?: number;
}

/** Whether the server has a round of this game, and may be about to hand it over. */
export function useAwaitsServer(slot: string) {
  const { status } = useClient().connection;
  const hasGivenUp = useRef(false);
  if (!toFetch.value.some(([each]) => each === slot)) return false;
  hasGivenUp.current ||= status.value !== "connecting" && status.value !== "online";
  return !hasGivenUp.current;
}

export function Solo({ parts, deal, seconds: limit = 0 }: Props) {
  const { tab } = useClient().identity.credentials();
  const { state } = route.value;
  // Another tab, or a later screen of this one, may have changed the last mode.
  const [slotMode, slotSeconds = 0] = state.slot?.split(" ") ?? [];
  const kept = MODE_NAMES.find((name) => name === slotMode);
  const mode = deal ? modeOf(deal) : (kept ?? lastMode.value);
  const seconds = deal ? limit : kept ? +slotSeconds : MODES[mode].clock ? lastSeconds.value : 0;
  const slot = slotOf(seconds, mode, null, deal);
  const awaitsServer = useAwaitsServer(slot);

  const round = useMemo(() => {
    if (awaitsServer) return;
    settle(shownTable.peek()?.id);
    const unfinished = heldRounds.peek().filter((each) => each.slot === slot && !each.over);
    const laid = untouched.get()[slot];
    const isLaid = laid && !heldRound(laid.id);
    const found =
      (state.slot === slot && heldRound(state.round)) ||
      unfinished.findLast((each) => each.tab === tab) ||
      (!isLaid && unfinished[0]);
    if (found) return found;
    if (isLaid) return newRound(slot, laid.deal, seconds, null, laid.id);
    const fresh = newRound(slot, deal ?? randomDeal(mode), seconds);
    untouched.set({ ...untouched.get(), [slot]: { id: fresh.id, deal: fresh.deal } });
    return fresh;
  }, [slot, route.value, awaitsServer]);

  return round ? <SoloRound key={round.id} parts={parts} round={round} /> : <Loading local />;
}
