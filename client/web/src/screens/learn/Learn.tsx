// The ladder from a first pair of cards to Starter.

import { t } from "../../lib/i18n";
import { knowsTheGame } from "../../lib/prefs";
import { useRoomStore } from "../../state/context";
import { keptSeat, playMode, returnToRoom } from "../../state/navigation";
import { Course } from "./Course";
import { ladder } from "./lessons";

const LESSONS = ladder();

export function Learn() {
  const { room } = useRoomStore();
  const cameFromRoom = !!keptSeat.get() && keptSeat.get() === room.value?.code;
  const leave = () => {
    knowsTheGame.value = true;
    if (cameFromRoom) returnToRoom();
    else playMode("starter", 0);
  };
  return (
    <Course
      title={t("Learn")}
      lessons={LESSONS}
      skip={
        <button type="button" onClick={leave}>
          {t("Skip")}
        </button>
      }
      headline={t("You can spot a set!")}
    >
      <button type="button" class="primary" onClick={leave}>
        <span aria-hidden="true">▶︎&nbsp;</span>
        {cameFromRoom ? t("Back to room") : t("Play Starter")}
      </button>
    </Course>
  );
}
