// Small facts that stay in a clean picture.

import { count } from "../lib/format";
import type { RaceView } from "../protocol.gen";
import { useRoomStore } from "../state/context";

export const Delayed = ({ race }: { race: RaceView }) =>
  race.late_by > 0 && <span class="pill delayed">{`Delayed ${race.late_by / 1000} s`}</span>;

/** What the whole room has found, which the slowest racer adds to as well. */
export function Together() {
  const runs = [...useRoomStore().runs.value.values()];
  const sets = runs.reduce((sum, run) => sum + run.sets, 0);
  return (
    runs.length > 2 &&
    sets > 0 && (
      <p class="together">
        Together: <b>{count(sets, "set")}</b>
      </p>
    )
  );
}
