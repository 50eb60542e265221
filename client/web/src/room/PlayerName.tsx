// A name, with what must always go with it.

import type { SeatView } from "../protocol.gen";

export const BOT_LEVELS = { easy: "Easy", medium: "Medium", hard: "Hard", matched: "Matched" };

export const PlayerName = ({ seat, as }: { seat: SeatView | undefined; as?: string }) => (
  <span class="who">
    <bdi translate={as !== undefined}>{as ?? seat?.name}</bdi>
    {seat && seat.kind !== "human" && <small class="tag">{seat.kind}</small>}
  </span>
);

/** Connection quality, as the server measured it. Past 300 ms, lag starts to cost time. */
export function SignalBars({ seat }: { seat: SeatView | undefined }) {
  const time = seat?.round_trip;
  if (time === null || time === undefined) return <span class="signal" />;
  const bars = time < 100 ? 3 : time < 300 ? 2 : 1;
  const label = `${["Slow", "Fair", "Good"][bars - 1]} connection, ${time} ms`;
  return (
    <svg class={`signal bars-${bars}`} viewBox="0 0 12 12" role="img" aria-label={label}>
      <title>{label}</title>
      <path d="M2 11V8" />
      <path d="M6 11V5" />
      <path d="M10 11V2" />
    </svg>
  );
}
