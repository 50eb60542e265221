// The marks that go with a name.

import type { SeatView } from "../protocol.gen";

/** Past this round trip, lag starts to cost time. */
const SLOW = 300;

/** Says that a seat is no person. */
export function KindTag({ seat }: { seat: SeatView | undefined }) {
  const kind = seat?.program ? "bot" : seat?.kind;
  return kind && kind !== "human" ? <small class="tag">{kind}</small> : null;
}

/** Shows only for a poor connection, as the server measured it. */
export function SignalBars({ seat }: { seat: SeatView | undefined }) {
  const time = seat?.round_trip ?? 0;
  if (time < SLOW) return null;
  const label = `Slow connection, ${time} ms`;
  return (
    <svg class="slow" viewBox="0 0 12 12" role="img" aria-label={label}>
      <title>{label}</title>
      <path d="M2 11V8" />
      <path d="M6 11V5M10 11V2" />
    </svg>
  );
}
