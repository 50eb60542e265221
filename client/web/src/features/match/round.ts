// A match's format, and what its rounds are called.

import { MATCH_FORMATS } from "../../formats.gen";
import { t } from "../../platform/i18n/i18n";
import type { MatchView, RaceView, RoomView } from "../../protocol.gen";

type Format = Pick<RoomView, "rounds">;

export const matchFormatOf = (room: Format | null) =>
  MATCH_FORMATS.find(({ rounds }) => rounds === room?.rounds) ?? MATCH_FORMATS[0];

export const matchTitleOf = (room: Format) => matchFormatOf(room).title(Number(room.rounds));

/** Like "Round 3 of 5", "Round 2" or "Final". */
export function roundName(room: Format, round: number, racers?: number) {
  const { rounds, eliminates } = matchFormatOf(room);
  if (!eliminates)
    return Number(rounds)
      ? t("Round {round} of {rounds}", { round, rounds })
      : t("Round {round}", { round });
  if (racers === 2) return t("Final");
  return t("{format}, round {round}", { format: matchTitleOf(room), round });
}

/** The match, if this race is the last round to have counted in it. */
export const countedIn = (match: MatchView | null, { round }: RaceView) =>
  match?.played && match.played === round ? match : null;
