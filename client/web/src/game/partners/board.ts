// What a partner's board asks of them.

import type { BoardView } from "../../protocol.gen";

export const onlyPoints = ({ side }: BoardView, now: number) =>
  !!side?.turn && now < (side.alone_at ?? 0);

/** A partner who holds two cards and is still there. Of several, one whom this player may help. */
export function offerOn({ side, seat }: BoardView) {
  const offers = side?.partners.filter(
    (each) => each.seat !== seat && each.active && each.picks.length === 2,
  );
  return offers?.find((each) => side?.awaited.includes(each.seat)) ?? offers?.[0];
}
