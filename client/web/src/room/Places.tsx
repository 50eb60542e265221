// The table of places of a race that is over, with what broke a tie.

import { useState } from "preact/hooks";
import { clockTime } from "../lib/format";
import { type BySeat, seatName } from "../net/roomStore";
import type { RunView, SeatView } from "../protocol.gen";
import { hasScored, tieBreak } from "../review/outcome";
import { PlayerName } from "./PlayerName";

const LEADERS = 10;
const PODIUM = 3;

export const leadersAndMe = <T extends { seat: number }>(order: readonly T[], you: number | null) =>
  order.filter(({ seat }, index) => index < LEADERS || seat === you);

interface Props {
  order: readonly RunView[];
  seats: BySeat<SeatView>;
  you: number | null;
}

export function Places({ order, seats, you }: Props) {
  const [showAll, setShowAll] = useState(false);
  const listed = showAll ? order : leadersAndMe(order, you);
  const decided = order.some(hasScored);
  return (
    <>
      <table class="places">
        <thead>
          <tr>
            <th scope="col">
              <span class="unseen">Place</span>
            </th>
            <th scope="col">
              <span class="unseen">Racer</span>
            </th>
            {["Sets", "Time", "Hints", "Misses"].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listed.map((run) => (
            <tr key={run.seat} class={run.seat === you ? "you" : undefined}>
              <td>{decided && !run.removed ? run.place : "–"}</td>
              <th scope="row">
                <PlayerName seat={seats.get(run.seat)} />
              </th>
              <td>{run.sets}</td>
              <td>{timeOf(run)}</td>
              <td>{run.hints}</td>
              <td>{run.misses}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {listed.length < order.length && (
        <button type="button" class="quiet" onClick={() => setShowAll(true)}>
          Show all {order.length}
        </button>
      )}
      {decided && <TieBreaks order={order} seats={seats} you={you} />}
    </>
  );
}

function timeOf(run: RunView): string {
  if (run.removed) return "removed";
  if (run.time !== null) return clockTime(run.time);
  return run.status === "gave_up" ? "gave up" : "–";
}

/** Those that decided a top place or the reader's own place. */
function TieBreaks({ order, seats, you }: Props) {
  const lines = order.flatMap((ahead, index) => {
    const behind = order[index + 1];
    const matters = behind && (index < PODIUM || ahead.seat === you || behind.seat === you);
    const why = matters && tieBreak(ahead, behind);
    if (!why) return [];
    return (
      <p key={ahead.seat} class="muted">
        <bdi>{seatName(ahead.seat, seats)}</bdi> is ahead of{" "}
        <bdi>{seatName(behind.seat, seats)}</bdi> for {why}.
      </p>
    );
  });
  return <>{lines}</>;
}
