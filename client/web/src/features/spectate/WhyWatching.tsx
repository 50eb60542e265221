// Tells someone with a seat why they are not playing, and what comes next.

import { attending } from "../../game/review/standings";
import { sidesOf } from "../../game/track/sides";
import { useRoomStore } from "../../net/context";
import { raceWaits } from "../../net/currentRoom";
import { t } from "../../platform/i18n/i18n";
import { whyWatching } from "./why";
import "./WhyWatching.css";

export function WhyWatching() {
  const { match, me, myRun, race, room, runs, withheld } = useRoomStore();
  const why =
    room.value &&
    whyWatching({
      room: room.value,
      race: race.value,
      match: match.value,
      me: me.value,
      run: myRun.value,
      racers: attending(sidesOf([...runs.value.values()])).length,
      withheld: withheld.value && !raceWaits.value,
    });
  return (
    why && (
      <p class="own-state cluster" role="status" aria-label={t("Status")}>
        <b>{why[0]}</b> <span>{why[1]}</span>
      </p>
    )
  );
}
