// The ways back to my current room from other screens.

import { useLayoutEffect } from "preact/hooks";
import { playCue } from "../../game/play/feedback";
import { currentRoom } from "../../net/currentRoom";
import { returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { closeDialogs } from "../../platform/routing/views";
import "./WayBack.css";

export const BackToRoom = ({ kind }: { kind?: "primary" | "quiet" }) =>
  currentRoom.value && (
    <button type="button" class={kind} onClick={returnToRoom}>
      {t("Back to room")}
    </button>
  );

export function RaceCall() {
  useLayoutEffect(() => {
    closeDialogs();
    playCue("notice");
  }, []);
  return (
    <p class="toast race-call hstack" role="alert">
      <span>{t("Your race has begun.")}</span>
      <button type="button" class="primary" onClick={returnToRoom}>
        {t("Go to the race")}
      </button>
    </p>
  );
}
