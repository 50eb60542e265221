// What the review and `Challenge a friend` need of a replay, from a round that this browser holds.

import { LONGEST_LOOK } from "../../courses.gen";
import type { SoloTable } from "../../game/alone/table";
import { raceOf, runViewOf, SEAT } from "../../game/alone/views";
import type { Replay } from "../../protocol.gen";

export function replayOf({ round: { value: round }, run }: SoloTable): Replay {
  const sets = round.moves.filter(({ kind }) => kind === "set");
  const [slowest = null] = sets
    .map(({ cards, at }, index) => ({ seat: SEAT, cards, took: at - (sets[index - 1]?.at ?? 0) }))
    .filter(({ took }) => took <= LONGEST_LOOK)
    .sort((a, b) => b.took - a.took);
  return {
    type: "replay",
    seq: 0,
    race: raceOf(round),
    seats: [],
    runs: [runViewOf(run.value)],
    tracks: [{ seat: SEAT, frames: [], slowest }],
    tables: [],
    you: SEAT,
    round: round.counted ?? null,
    can_challenge: !!round.counted && sets.length > 0,
  };
}
