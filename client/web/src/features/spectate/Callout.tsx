// The line over the track: what has just happened, or else who leads or has won.

import { Names } from "../../game/review/Name";
import { hasScored, winnersOf } from "../../game/review/outcome";
import { attending } from "../../game/review/standings";
import { LatestCall, useCall } from "../../game/track/LatestCall";
import { type BySeat, isSeen } from "../../net/roomStore";
import { rich, t } from "../../platform/i18n/i18n";
import type { RaceView, RunView, SeatView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";

interface Props {
  race: RaceView;
  order: readonly RunView[];
  seats: BySeat<SeatView>;
  you: number | null;
  over: boolean;
}

export function Callout({ race, order, seats, you, over }: Props) {
  const call = useCall(order, race.rules);
  const winners = winnersOf(order);
  const [first, second] = attending(order);
  if (!first || !second) return null;
  const isTheWin = call?.kind === "finishes" && call.place === 1 && winners.length > 0;
  if (call && !over && !isTheWin) return <LatestCall call={call} seats={seats} you={you} />;
  const names = <Names of={winners} seats={seats} />;
  if (winners.length)
    return (
      <span key="won" class="called">
        {winners.length === 1 && <Avatar of={seats.get(first.seat)?.avatar} />}
        <span>
          {winners.length > 1
            ? rich("{names} share first place", { names })
            : rich("{name} wins!", { name: names })}
        </span>
      </span>
    );
  if (hasScored(first))
    return first.status === "gave_up" ? null : (
      <span key="leads" class="called">
        <Avatar of={seats.get(first.seat)?.avatar} />
        <span>
          {first.seat === you
            ? t("You are in the lead")
            : rich("{name} is in the lead", { name: <Names of={[first]} seats={seats} /> })}
        </span>
      </span>
    );
  if (!over && !order.every(isSeen))
    return <span key="first">{t("Who will find the first set?")}</span>;
  return over && !race.called_off ? <span key="none">{t("No winner")}</span> : null;
}
