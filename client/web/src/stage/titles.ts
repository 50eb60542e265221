// What the stage calls a race.

import { rulesName } from "../lib/format";
import { roundName } from "../match/round";
import type { MatchView, RaceView, RoomView, Rules } from "../protocol.gen";

/** The rules, with the finish line even where it is the usual one. */
export function rulesLine(rules: Rules, knownDeal: boolean): string {
  const isWhole = !rules.goal && !rules.seconds && !rules.evened && rules.mode !== "puzzle";
  const parts = [rulesName(rules), isWhole && "whole deal", knownDeal && "known deal"];
  return parts.filter(Boolean).join(" · ");
}

/** A lone race is no round. */
export function raceTitle(room: RoomView, race: RaceView, match: MatchView | null): string {
  const rules = rulesLine(race.rules, race.known_deal);
  return room.rounds || race.round > 1 ? `${roundName(room, race, match)} · ${rules}` : rules;
}
