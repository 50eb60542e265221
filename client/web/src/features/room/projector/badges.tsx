// Small facts that stay in a clean picture.

import { sidesOf } from "../../../game/track/sides";
import { useRoomStore } from "../../../net/context";
import { isSeen } from "../../../net/roomStore";
import { setsOf } from "../../../platform/i18n/format";
import { rich, t } from "../../../platform/i18n/i18n";
import type { RaceView } from "../../../protocol.gen";

export const Delayed = ({ race }: { race: RaceView }) =>
  race.late_by > 0 && (
    <span class="pill delayed">{t("Delayed {seconds} s", { seconds: race.late_by / 1000 })}</span>
  );

/** What the whole room has found, which the slowest racer adds to as well. */
export function Together() {
  const runs = sidesOf([...useRoomStore().runs.value.values()]);
  const sets = runs.reduce((sum, run) => sum + run.sets, 0);
  return (
    runs.length > 2 &&
    runs.every(isSeen) &&
    sets > 0 && <p class="together">{rich("Together: {sets}", { sets: <b>{setsOf(sets)}</b> })}</p>
  );
}
