// Choosing whose tables to watch.

import { useState } from "preact/hooks";
import { type BySeat, seatName } from "../../net/roomStore";
import { isolated, t } from "../../platform/i18n/i18n";
import { mediaQuery } from "../../platform/storage/prefs";
import type { RunView, SeatView } from "../../protocol.gen";

const narrow = mediaQuery("(max-width: 43.75em)");
const veryWide = mediaQuery("(min-aspect-ratio: 2/1) and (min-width: 93.75em)");

export interface Following {
  chosen: readonly number[];
  tables: number;
  choose(seat: number): void;
  reset(): void;
}

/** Whose tables the viewer wants. The leaders fill the places left. */
export function useFollowing(initial: readonly number[] = []): Following {
  const [chosen, setChosen] = useState(initial);
  const space = veryWide.value ? 3 : 2;
  const choose = (seat: number) =>
    setChosen(
      chosen.includes(seat)
        ? chosen.filter((each) => each !== seat)
        : [...chosen, seat].slice(-space),
    );
  // On a phone, choosing one racer gives them the whole screen.
  const tables = narrow.value && chosen.length === 1 ? 1 : space;
  return { chosen, tables, choose, reset: () => setChosen([]) };
}

interface Props {
  following: Following;
  /** Those to pick from by name, where not everyone has a lane to press. */
  runs: readonly RunView[];
  seats: BySeat<SeatView>;
}

export function FollowControls({ following: { chosen, choose, reset }, runs, seats }: Props) {
  // By name, so that the list gives nobody's place away.
  const others = runs
    .filter(({ seat }) => !chosen.includes(seat))
    .map(({ seat }) => ({ seat, name: seatName(seat, seats) }))
    .sort((a, b) => a.name.localeCompare(b.name) || a.seat - b.seat);
  if (!others.length && !chosen.length) return null;
  return (
    <div class="row follow">
      {others.length > 0 && (
        <select
          aria-label={t("Follow a racer")}
          value=""
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          <option value="">{t("Follow a racer")}</option>
          {others.map(({ seat, name }) => (
            <option key={seat} value={seat} translate={false}>
              {isolated(name)}
            </option>
          ))}
        </select>
      )}
      {chosen.length > 0 && (
        <button type="button" class="quiet" onClick={reset}>
          {t("Follow the leaders")}
        </button>
      )}
    </div>
  );
}
