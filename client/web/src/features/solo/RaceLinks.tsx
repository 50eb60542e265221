import { currentRoom } from "../../net/currentRoom";
import { returnToRoom, useNavigation } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";

/** The two ways from playing alone to playing with others. */
export function RaceLinks({ primary = false }) {
  const { raceAFriend } = useNavigation();
  return (
    <div class="row">
      {currentRoom.value && (
        <button type="button" class="back" onClick={returnToRoom}>
          {t("Back to room")}
        </button>
      )}
      <button type="button" class={primary ? "primary" : undefined} onClick={raceAFriend}>
        {t("Race a friend")}
      </button>
      <button type="button" onClick={() => navigate(pathTo("join"))}>
        {t("Join or watch")}
      </button>
    </div>
  );
}
