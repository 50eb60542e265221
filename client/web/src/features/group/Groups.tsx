// My groups, or for someone who has none, how to get one.

import { useNow } from "../../net/hooks";
import { useNavigation } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { Screen } from "../../ui/Screen";
import { MyRooms } from "./MyRooms";

const REFRESH_EVERY = 10_000;

export function Groups() {
  const { raceAFriend } = useNavigation();
  const refresh = Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY);
  return (
    <Screen kind="page" title={t("Groups")}>
      <MyRooms refresh={refresh} />
      <section class="panel stack">
        <p>
          {t(
            "A group is a room that you keep. Its members compare daily puzzles and keep their scores. To start one, open a room and choose “Keep this room”.",
          )}
        </p>
        <div class="row wraps">
          <button type="button" class="primary" onClick={raceAFriend}>
            {t("Race a friend")}
          </button>
          <a class="button" href={pathTo("join")}>
            {t("Join or watch")}
          </a>
          <a class="button" href={pathTo("host")}>
            {t("Host a class")}
          </a>
        </div>
      </section>
    </Screen>
  );
}
