// A name, with what must always go with it.

import type { SeatView } from "../protocol.gen";
import { KindTag } from "../track/marks";

export const BOT_LEVELS = { easy: "Easy", medium: "Medium", hard: "Hard", matched: "Matched" };

export const PlayerName = ({ seat, as }: { seat: SeatView | undefined; as?: string }) => (
  <span class="who">
    <bdi translate={as !== undefined}>{as ?? seat?.name}</bdi>
    <KindTag seat={seat} />
  </span>
);
