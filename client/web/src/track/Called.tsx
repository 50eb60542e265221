// The race's latest call, in words.

import { useRef } from "preact/hooks";
import { ordinal, seconds } from "../lib/format";
import { type BySeat, seatName } from "../net/roomStore";
import type { Rules, RunView, SeatView } from "../protocol.gen";
import { useNowUntil } from "../state/hooks";
import { Avatar } from "../ui/Avatar";
import { type Call, comment, openCommentary } from "./events";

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

export const Called = (props: Props) => (
  <span key={`${props.call.kind} ${props.call.seat}`} class="called">
    <Avatar of={props.seats.get(props.call.seat)?.avatar} />
    <span>{sentence(props)}</span>
  </span>
);

function sentence({ call, seats, you }: Props) {
  const mine = call.seat === you;
  const who = <bdi>{seatName(call.seat, seats)}</bdi>;
  const rival = <bdi>{seatName(call.rival, seats)}</bdi>;
  switch (call.kind) {
    case "leads":
      return mine ? "You take the lead" : <>{who} takes the lead</>;
    case "one_left":
      return mine ? "You are one set from the line" : <>{who} is one set from the line</>;
    case "overtakes":
      if (mine) return <>You overtake {rival}</>;
      if (call.rival === you) return <>{who} overtakes you</>;
      return (
        <>
          {who} overtakes {rival}
        </>
      );
    case "level":
      if (mine || call.rival === you) return <>You are neck and neck with {mine ? rival : who}</>;
      return (
        <>
          {who} and {rival} are neck and neck
        </>
      );
    case "finishes":
      if (!call.place) return mine ? "You cross the line" : <>{who} crosses the line</>;
      if (mine) return `You finish ${ordinal(call.place)}`;
      return (
        <>
          {who} finishes {ordinal(call.place)}
        </>
      );
    case "close_finish": {
      if (!call.margin) return "A dead heat!";
      if (mine) return `A close finish! You win by ${seconds(call.margin)}`;
      return (
        <>
          A close finish! {who} wins by {seconds(call.margin)}
        </>
      );
    }
  }
}
