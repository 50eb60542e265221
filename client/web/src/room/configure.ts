// Changing a room's settings, and saying them in a line.

import { rulesName } from "../lib/format";
import type { Configure, RoomView } from "../protocol.gen";
import { useRoomStore } from "../state/context";
import { useCommand } from "../ui/useCommand";

type Change = Omit<Configure, "type" | "seq">;

export function useConfigure() {
  const { amHost, match, race, room } = useRoomStore();
  const send = useCommand();
  const configure = (change: Change) => send({ type: "configure", ...change });
  const underWay = !!match.value?.played && !match.value.over;
  const racing = !!race.value && race.value.phase !== "over";
  return {
    configure,
    /** A control's handler. Anyone but the host gets none, and so only sees the setting. */
    setter: <Name extends keyof Change>(name: Name) =>
      amHost.value ? (value: Change[Name]) => configure({ [name]: value }) : undefined,
    /** The rounds and the teams cannot change just now. */
    matchIsFixed: racing || (underWay && !!room.value?.rounds),
  };
}

export const roundsName = (rounds: RoomView["rounds"]) =>
  rounds === "knockout" ? "Knockout" : rounds ? `${rounds} rounds` : "Open-ended";

/** Like "Starter · most sets in 2 minutes · 5 rounds · 2 teams". */
export const summaryOf = ({ rules, rounds, teams }: Pick<RoomView, "rules" | "rounds" | "teams">) =>
  [rulesName(rules), rounds && roundsName(rounds).toLowerCase(), teams && `${teams} teams`]
    .filter(Boolean)
    .join(" · ");
