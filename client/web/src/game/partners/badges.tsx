// Partners' picks, each marked with their animal.

import { type BySeat, seatName } from "../../net/roomStore";
import { seriesOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import type { BoardView, SeatView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import type { Badges } from "../table/Table";
import "./badges.css";

export function badgesOf(
  board: BoardView | undefined,
  seats: BySeat<SeatView>,
  you?: number | null,
): Badges {
  const others = board?.side?.partners.filter(({ seat }) => seat !== you) ?? [];
  const badge = (card: number) => {
    const by = others.filter(({ picks }) => picks.includes(card)).map(({ seat }) => seat);
    const picture = (
      <span class="picked-by">
        {by.map((seat) => (
          <Avatar key={seat} of={seats.get(seat)?.avatar} />
        ))}
      </span>
    );
    const name = seriesOf(by.map((seat) => seatName(seat, seats)));
    return [card, { picture, words: t("Picked by {name}", { name }) }] as const;
  };
  return new Map(others.flatMap(({ picks }) => picks).map(badge));
}
