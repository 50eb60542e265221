// What the projector calls a race.

import { dotted } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { rulesName } from "../../../platform/i18n/words";
import type { RaceView, RoomView } from "../../../protocol.gen";
import { matchFormatOf, roundName } from "../../match/round";

/** Null for a lone race, which is no round. */
export const roundOf = (room: RoomView, race: RaceView) =>
  race.round > (matchFormatOf(room).hasEnd ? 0 : 1)
    ? roundName(room, race.round, race.racers.length)
    : null;

/** The rules, with the finish line even where it is the usual one. */
export function rulesOf({ rules, known_deal }: RaceView): string {
  const isWhole = !rules.goal && !rules.seconds && !rules.evened && rules.mode !== "puzzle";
  return dotted(rulesName(rules), isWhole && t("whole deal"), known_deal && t("known deal"));
}
