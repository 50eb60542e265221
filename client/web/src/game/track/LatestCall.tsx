// The race's latest call, in words.

import { useRef } from "preact/hooks";
import { useNowUntil } from "../../net/hooks";
import { type BySeat, seatName } from "../../net/roomStore";
import { rich, t } from "../../platform/i18n/i18n";
import { ordinal, seconds } from "../../platform/i18n/words";
import type { Rules, RunView, SeatView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { type Call, comment, openCommentary } from "./commentary";

const LASTS = 4500;

/** What there is to say about the race just now. Use it once a race, in a component keyed by it. */
export function useCall(order: readonly RunView[], rules: Rules): Call | null {
  const commentary = useRef(openCommentary(order));
  const now = useNowUntil((time) => {
    commentary.current = comment(commentary.current, order, rules, time);
    return [commentary.current.calledAt + LASTS];
  });
  const { call, calledAt } = commentary.current;
  return now < calledAt + LASTS ? call : null;
}

interface Props {
  call: Call;
  seats: BySeat<SeatView>;
  you?: number | null;
}

export const LatestCall = (props: Props) => (
  <span key={`${props.call.kind} ${props.call.seat}`} class="called">
    <Avatar of={props.seats.get(props.call.seat)?.avatar} />
    <span>{sentence(props)}</span>
  </span>
);

function sentence({ call, seats, you }: Props) {
  const mine = call.seat === you;
  const name = <bdi>{seatName(call.seat, seats)}</bdi>;
  const rival = <bdi>{seatName(call.rival, seats)}</bdi>;
  switch (call.kind) {
    case "leads":
      return mine ? t("You take the lead") : rich("{name} takes the lead", { name });
    case "one_left":
      return mine
        ? t("You are one set from the line")
        : rich("{name} is one set from the line", { name });
    case "overtakes":
      if (mine) return rich("You overtake {rival}", { rival });
      if (call.rival === you) return rich("{name} overtakes you", { name });
      return rich("{name} overtakes {rival}", { name, rival });
    case "level":
      if (mine || call.rival === you)
        return rich("You are neck and neck with {rival}", { rival: mine ? rival : name });
      return rich("{name} and {rival} are neck and neck", { name, rival });
    case "finishes": {
      if (!call.place)
        return mine ? t("You cross the line") : rich("{name} crosses the line", { name });
      const place = ordinal(call.place);
      return mine
        ? t("You finish {place}", { place })
        : rich("{name} finishes {place}", { name, place });
    }
    case "close_finish": {
      if (!call.margin) return t("A dead heat!");
      const time = seconds(call.margin);
      return mine
        ? t("A close finish! You win by {time}", { time })
        : rich("A close finish! {name} wins by {time}", { name, time });
    }
  }
}
