// The ways to play alone.

import { MODE_NAMES } from "../../engine/codes";
import { playMode } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { MODES, type RaceView } from "../../protocol.gen";
import { opens } from "../../ui/Screen";

export function Modes({ race: { day, rules } }: { race: RaceView }) {
  const [selected, seconds] = [day ? "daily" : rules.mode, rules.seconds];
  const limit = seconds ? t("{minutes} min", { minutes: seconds / 60 }) : "";
  return (
    <nav class="tabs" aria-label={t("Modes")}>
      {MODE_NAMES.map((mode) => (
        <button
          key={mode}
          type="button"
          aria-pressed={mode === selected}
          onClick={() => playMode(mode)}
        >
          {MODES[mode].title()}
        </button>
      ))}
      <button
        type="button"
        aria-pressed={selected === "daily"}
        onClick={() => navigate(pathTo("today"))}
      >
        {t("Daily")}
      </button>

      <button
        type="button"
        class="limit"
        aria-label={limit ? t("Against the clock, {limit}", { limit }) : t("Against the clock")}
        title={t("Against the clock")}
        aria-haspopup="dialog"
        onClick={opens("clock")}
      >
        {limit || (
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M10 3h4M12 10v4M12 7a7 7 0 1 0 .01 0" />
          </svg>
        )}
      </button>
    </nav>
  );
}
