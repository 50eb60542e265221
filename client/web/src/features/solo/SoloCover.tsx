// What lies over a solo table whose cards are face down or paused.

import { useLayoutEffect, useState } from "preact/hooks";
import { hasSeen } from "../../game/alone/held";
import { hasClock } from "../../game/alone/round";
import { type SoloTable, shownTable } from "../../game/alone/table";
import type { PlayController } from "../../game/play/controller";
import { Cover, TURN_ICON } from "../../game/play/TurnOver";
import { useClient } from "../../net/context";
import { ifSoon } from "../../net/ifSoon";
import { t } from "../../platform/i18n/i18n";

interface Props {
  table: SoloTable;
  controller: PlayController;
}

export const SoloCover = (props: Props) =>
  props.table.round.value.paused ? <Paused {...props} /> : <FaceDown {...props} />;

function Paused({ table, controller }: Props) {
  useLayoutEffect(controller.clear, []);
  function resume() {
    controller.touched.value = true;
    table.resume();
  }
  return (
    <Cover
      status={controller.status}
      note={() =>
        hasClock(table.round.value) ? t("Paused. The clock stands still.") : t("Paused.")
      }
      icon="M8 5l11 7-11 7z"
      takesFocus
      onPress={resume}
    >
      {t("Resume")}
    </Cover>
  );
}

function FaceDown({ table, controller }: Props) {
  const { status } = useClient().connection;
  const [isAsking, setAsking] = useState(false);
  const isSecondTry = () => table.round.value.seen || hasSeen(table.round.value);
  const isWarned = isSecondTry();

  async function turn() {
    if (status.value === "online") {
      setAsking(true);
      await ifSoon(table.lookUp());
      setAsking(false);
    }
    // The answer may have brought a warning to read first, or the attempt itself.
    if (shownTable.peek() === table && isWarned === isSecondTry()) table.begin();
  }
  return (
    <Cover
      key={isWarned}
      status={controller.status}
      note={() =>
        isWarned
          ? t("You have met these cards before, so this attempt gets no place and sets no best.")
          : t("The clock starts when the cards turn up.")
      }
      icon={TURN_ICON}
      isBusy={isAsking}
      onPress={turn}
    >
      {t("Turn the cards over")}
    </Cover>
  );
}
