// The way back to a solo round from another screen.

import { navigate } from "../../platform/routing/router";
import { gamePath, pathTo } from "../../platform/routing/routes";
import { heldRounds } from "./held";
import { type HeldRound, isOfKnownDeal } from "./round";

/** The round that this tab played last, if it is unfinished. */
export function roundLeftBy(tab: string): HeldRound | undefined {
  const [last] = heldRounds.value.filter((round) => round.tab === tab).sort((a, b) => b.at - a.at);
  return last?.over ? undefined : last;
}

export function returnTo(round: HeldRound) {
  const path = isOfKnownDeal(round) ? gamePath({ ...round, rules: round }) : pathTo("home");
  navigate(path, { state: { slot: round.slot, again: round.seen } });
}
