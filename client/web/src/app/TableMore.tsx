// What lies one tap from the table: pausing, giving up, the sets taken, and what the screen shows.

import { GameLink } from "../features/solo/GameLink";
import { Modes } from "../features/solo/Modes";
import { RaceLinks } from "../features/solo/RaceLinks";
import { hasClock, isRunning } from "../game/alone/round";
import { shownTable } from "../game/alone/table";
import { SEAT } from "../game/alone/views";
import { SetsTaken, SetsTakenInRoom } from "../game/play/SetsTaken";
import { useRoomStore } from "../net/context";
import { t } from "../platform/i18n/i18n";
import { navigate } from "../platform/routing/router";
import { pathTo } from "../platform/routing/routes";
import { showCheckBar, showStandings } from "../platform/storage/prefs";
import { undoable } from "../platform/undo";
import { FORMATS } from "../protocol.gen";
import { MoreDialog } from "../ui/More";
import { openPanel, opens } from "../ui/Screen";
import { useCommand } from "../ui/useCommand";
import { Switch } from "./Preferences";

export function TableMore() {
  const { amRacing, race, room } = useRoomStore();
  const send = useCommand();
  const current = race.value;
  if (!current) return null;
  const table = shownTable.value;
  const round = table?.round.value;
  const isSolo = table || room.value?.kind === "solo";
  const taken = round?.moves.flatMap((move) =>
    move.kind === "set" ? { ...move, seat: SEAT } : [],
  );
  const giveUp = () =>
    undoable(
      t("Giving up"),
      () => amRacing.value && send({ type: "give_up", race: current.number }),
    );
  const pause = () => {
    openPanel.value = null;
    table?.pause();
  };
  const flipStandings = () => {
    showStandings.value = !showStandings.value;
  };
  return (
    <MoreDialog onClose={opens(null)}>
      {round && isRunning(round) && (
        <>
          <button type="button" class="primary" onClick={pause}>
            {t("Pause")}
          </button>
          {hasClock(round) && <p class="muted small">{t("A round with a pause sets no best.")}</p>}
        </>
      )}
      <div class="row">
        {isSolo ? (
          <button type="button" onClick={() => navigate(pathTo("help"))}>
            {t("How to play")}
          </button>
        ) : (
          FORMATS[current.rules.format].ranks && (
            <button type="button" onClick={flipStandings}>
              {showStandings.value ? t("Hide standings") : t("Show standings")}
            </button>
          )
        )}
        {amRacing.value && current.starts_at !== null && (
          <button type="button" class="danger" onClick={giveUp}>
            {t("Give up")}
          </button>
        )}
      </div>
      <Switch label={t("Check bar")} of={showCheckBar} />
      {round ? (
        !round.paused && <SetsTaken rules={current.rules} taken={taken} />
      ) : (
        <SetsTakenInRoom rules={current.rules} />
      )}
      {isSolo && (
        <>
          <Modes race={current} />
          <RaceLinks />
          <GameLink race={current} />
        </>
      )}
    </MoreDialog>
  );
}
