// What a round of a match is called.

import { t } from "../../platform/i18n/i18n";
import type { MatchView, RaceView, RoomView } from "../../protocol.gen";

/** Like "Round 3 of 5", "Round 2" or "Final". */
export function roundName({ rounds }: RoomView, { round }: RaceView, match: MatchView | null) {
  if (rounds !== "knockout")
    return rounds
      ? t("Round {round} of {rounds}", { round, rounds })
      : t("Round {round}", { round });
  const racers = match?.standings.filter(({ out_in }) => !out_in || out_in >= round);
  return racers?.length === 2 ? t("Final") : t("Knockout, round {round}", { round });
}

/** The match, if this race is the last round to have counted in it. */
export const countedIn = (match: MatchView | null, { round }: RaceView) =>
  match?.played && match.played === round ? match : null;
