// What the stage calls a race.

import { rulesName } from "../lib/format";
import { roundName } from "../match/round";
import type { MatchView, RaceView, RoomView } from "../protocol.gen";

/** The round, unless it is a lone race, and the rules with their finish line. */
export function raceTitle(room: RoomView, race: RaceView, match: MatchView | null): string {
  const { goal, seconds, evened, mode } = race.rules;
  const parts = [
    (room.rounds || race.round > 1) && roundName(room, race, match),
    rulesName(race.rules),
    !goal && !seconds && !evened && mode !== "puzzle" && "whole deal",
    race.known_deal && "known deal",
  ];
  return parts.filter(Boolean).join(" · ");
}
