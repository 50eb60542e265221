// The marks that go with a name.

import { t } from "../../platform/i18n/i18n";
import type { SeatView } from "../../protocol.gen";

/** Past this round trip, lag starts to cost time. */
const SLOW = 300;

/** Says that a seat is no person. Empty for a person. */
export const labelOf = ({ program, kind }: Partial<Pick<SeatView, "kind" | "program">> = {}) =>
  program || kind === "bot" ? t("bot") : kind === "ghost" ? t("ghost") : "";

export const KindTag = ({ seat }: { seat: SeatView | undefined }) =>
  !!labelOf(seat) && <small class="tag">{labelOf(seat)}</small>;

/** Shows only for a poor connection, as the server measured it. */
export function SignalBars({ seat }: { seat: SeatView | undefined }) {
  const time = seat?.round_trip ?? 0;
  if (time < SLOW) return null;
  const label = t("Slow connection, {time} ms", { time });
  return (
    <svg class="slow" viewBox="0 0 12 12" role="img" aria-label={label}>
      <title>{label}</title>
      <path d="M2 11V8" />
      <path d="M6 11V5M10 11V2" />
    </svg>
  );
}
