// The ladder from a first pair of cards to Starter.

import { useLayoutEffect, useState } from "preact/hooks";
import { useClient } from "../../net/context";
import { keptSeat, playMode, returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { navigate, remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";
import { Course } from "./Course";
import { ladder } from "./lessons";

const LESSONS = ladder();

export function Learn() {
  const { session, store } = useClient();
  const [code] = useState(
    remembered().code ?? (keptSeat.get() === store.room.peek()?.code ? keptSeat.get() : ""),
  );
  const cameFromRoom = code !== "" && code === keptSeat.get();
  // The seat is held through a reload too, so that a start still fetches its racer.
  useLayoutEffect(() => {
    const request = { type: "join", code } as const;
    remember({ code });
    if (cameFromRoom && !session.isMemberOf(request)) session.join(request);
  }, []);
  const { returns } = remembered();
  const leave = () => {
    knowsTheGame.value = true;
    if (cameFromRoom) returnToRoom();
    else if (returns) history.back();
    else playMode("starter", 0);
  };
  return (
    <Course
      title={t("Learn")}
      lessons={LESSONS}
      skip={
        <>
          <button type="button" onClick={() => navigate(pathTo("help"))}>
            {t("How to play")}
          </button>
          <button type="button" onClick={leave}>
            {t("Skip")}
          </button>
        </>
      }
      headline={t("You can spot a set!")}
    >
      <button type="button" class="primary" onClick={leave}>
        <svg class="sign" viewBox="0 0 12 12" aria-hidden="true">
          <path d="M2 2l7 4-7 4z" fill="currentColor" />
        </svg>
        &nbsp;
        {cameFromRoom ? t("Back to room") : returns ? t("Back to the game") : t("Play Starter")}
      </button>
    </Course>
  );
}
