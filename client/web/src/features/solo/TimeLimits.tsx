// Choosing a solo round against the clock, with the personal best to beat at each length.

import { useState } from "preact/hooks";
import { MODE_NAMES } from "../../engine/codes";
import { LENGTHS } from "../../formats.gen";
import { heldRounds, hold } from "../../game/alone/held";
import { abandoned, slotOf } from "../../game/alone/round";
import { useStats } from "../../game/alone/stats";
import { shownTable } from "../../game/alone/table";
import { useRoomStore } from "../../net/context";
import { playMode } from "../../net/navigation";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { minutesOf } from "../../platform/i18n/words";
import { closeDialogs } from "../../platform/routing/views";
import { lastMode } from "../../platform/storage/prefs";
import { MODES } from "../../protocol.gen";
import { Dialog } from "../../ui/Dialog";

const WITH_CLOCK = MODE_NAMES.filter((mode) => MODES[mode].clock);

export function TimeLimits({ onClose }: { onClose(): void }) {
  const playing = useRoomStore().race.value?.rules.mode ?? lastMode.value;
  const [mode, setMode] = useState(MODES[playing].clock ? playing : "full");
  const bests = useStats().timed_bests;
  const play = (seconds: number) => () => {
    closeDialogs(); // It may have been opened from another.
    onClose();
    // Whoever chooses a minute wants all of it, and not the rest of one that they left.
    for (const round of heldRounds.value) {
      const isLeft = !round.over && (round.paused || round.id === shownTable.value?.id);
      if (seconds && isLeft && round.slot === slotOf(seconds, mode)) hold(abandoned(round));
    }
    playMode(mode, seconds);
  };
  return (
    <Dialog title={t("Against the clock")} onClose={onClose}>
      <p class="muted">{t("How many sets can you find? The clock starts at your first tap.")}</p>
      <div class="tabs">
        {WITH_CLOCK.map((each) => (
          <button
            key={each}
            type="button"
            aria-pressed={each === mode}
            onClick={() => setMode(each)}
          >
            {MODES[each].title()}
          </button>
        ))}
      </div>
      <div class="items lengths">
        {LENGTHS.map(({ seconds }) => {
          const best = bests?.find((each) => each.mode === mode && each.seconds === seconds);
          return (
            <button key={seconds} type="button" onClick={play(seconds)}>
              {minutesOf(seconds)}
              {best && (
                <small class="muted">{t("Best: {sets}", { sets: setsOf(best.sets) })}</small>
              )}
            </button>
          );
        })}
      </div>
      <button type="button" class="quiet" onClick={play(0)}>
        {t("No time limit")}
      </button>
    </Dialog>
  );
}
