// Under the control that was changed last: the settings that had to give way.

import { seriesOf } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { finishLineOf, formatName, teamsOf } from "../../../platform/i18n/words";
import type { RoomView } from "../../../protocol.gen";
import { useConfigure } from "./configure";
import type { Aside } from "./setup";

export function SetAside({ room, by }: { room: RoomView; by: string }) {
  const { aside, asideBy } = useConfigure(room);
  const { evened, format, line, teams, deal, targets, sides } =
    asideBy === by ? aside : ({} as Aside);
  const names = [
    format && formatName(format),
    line && finishLineOf(line),
    evened && t("Even it out"),
    teams && teamsOf(teams),
    deal && t("known deal"),
    targets && t("targets set by hand"),
    sides && t("teams set by hand"),
  ].filter((name) => typeof name === "string");
  return (
    <div role="status">
      {names.length > 0 && (
        <p class="notice set-aside">
          {t("Dropped: {settings}. Change back to restore.", { settings: seriesOf(names) })}
        </p>
      )}
    </div>
  );
}
