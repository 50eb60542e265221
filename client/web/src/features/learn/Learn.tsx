// The ladder from a first pair of cards to Starter.

import { useLayoutEffect, useState } from "preact/hooks";
import { useClient } from "../../net/context";
import { currentRoom } from "../../net/currentRoom";
import { playMode, returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { knowsTheGame } from "../../platform/storage/prefs";
import { Course } from "./Course";
import { ladder } from "./lessons";

const LESSONS = ladder();

export function Learn() {
  const { session, store } = useClient();
  const seat = currentRoom.value?.seated ? currentRoom.value.code : "";
  const [code] = useState(remembered().code ?? (seat === store.room.peek()?.code ? seat : ""));
  const cameFromRoom = code !== "" && code === seat;
  // The seat is held through a reload too, so that a start still fetches its racer.
  useLayoutEffect(() => {
    const request = { type: "join", code } as const;
    remember({ code });
    if (cameFromRoom && !session.isMemberOf(request)) session.join(request);
  }, []);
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
