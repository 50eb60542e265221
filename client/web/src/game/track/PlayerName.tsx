// A name, with what must always go with it.

import { t } from "../../platform/i18n/i18n";
import type { SeatView } from "../../protocol.gen";
import { KindTag } from "./marks";

export const botLevels = () => ({
  easy: t("Easy"),
  medium: t("Medium"),
  hard: t("Hard"),
  matched: t("Matched"),
});

export const PlayerName = ({ seat, as }: { seat: SeatView | undefined; as?: string }) => (
  <span class="who hstack">
    <bdi translate={as !== undefined}>{as ?? seat?.name}</bdi>
    <KindTag seat={seat} />
  </span>
);
