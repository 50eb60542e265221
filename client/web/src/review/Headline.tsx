// Who won a race, in words for a heading.

import { clockTime, count, seconds } from "../lib/format";
import type { RunView } from "../protocol.gen";
import { type Cast, Names } from "./Name";
import { hasScored, marginOf, winnersOf } from "./outcome";
import { ranked } from "./standings";

export function Headline({ runs, seats, you }: Cast & { runs: readonly RunView[] }) {
  const order = ranked(runs);
  const [first, second] = order;
  if (!order.some((run) => run.sets)) return <>Nobody found a set</>;
  if (!first || !hasScored(first)) return <>No winner</>;
  const sets = count(first.sets, "set");
  if (!second)
    return <>{first.time === null ? `${sets} found` : `Finished in ${clockTime(first.time)}`}</>;
  const winners = winnersOf(order);
  if (winners.length === 1 && first.seat === you) return <>You won!</>;
  const margin = marginOf(order);
  let rest = ` won with ${sets}`;
  if (winners.length > 1) rest = " share first place";
  else if (margin) rest = ` won by ${seconds(margin)}`;
  // With a target of their own, a winner may have fewer sets than the rest.
  else if (first.terms.target) rest = " won";
  return (
    <>
      <Names of={winners} seats={seats} you={you} />
      {rest}
    </>
  );
}
