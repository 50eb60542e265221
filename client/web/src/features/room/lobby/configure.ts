// Changing a room's settings, and saying them in a line.

import { useRoomStore } from "../../../net/context";
import { dotted } from "../../../platform/i18n/format";
import { midLine, rulesName, teamsOf } from "../../../platform/i18n/words";
import type { Configure, RoomView } from "../../../protocol.gen";
import { useCommand } from "../../../ui/useCommand";
import { matchFormatOf, matchTitleOf } from "../../match/round";

type Change = Omit<Configure, "type" | "seq">;

/** Those of `setter`'s that a stand-in may change too. */
const RULES: (keyof Change)[] = ["mode", "evened", "hints"];

export function useConfigure() {
  const { amHost, amOwner, match, race, room } = useRoomStore();
  const send = useCommand();
  const configure = (change: Change) => send({ type: "configure", ...change });
  const underWay = !!match.value?.played && !match.value.over;
  const racing = !!race.value && race.value.phase !== "over";
  return {
    configure,
    /** A control's handler. Whoever may not change it gets none, and so only sees the setting. */
    setter: <Name extends keyof Change>(name: Name) =>
      (RULES.includes(name) ? amHost : amOwner).value
        ? (value: Change[Name]) => configure({ [name]: value })
        : undefined,
    /** The rounds and the teams cannot change just now. */
    matchIsFixed: racing || (underWay && matchFormatOf(room.value).hasEnd),
  };
}

/** Like "Starter · most sets in 2 minutes · 5 rounds · 2 teams". */
export const summaryOf = (room: Pick<RoomView, "rules" | "rounds" | "teams">) =>
  dotted(
    rulesName(room.rules),
    room.rounds && midLine(matchTitleOf(room)),
    room.teams && teamsOf(room.teams),
  );
