// A finisher's way on, when all the people who are still racing have gone away.

import { useLayoutEffect, useState } from "preact/hooks";
import { Names } from "../../game/review/Name";
import { useClient, useRoomStore } from "../../net/context";
import { useNowUntil } from "../../net/hooks";
import { rich, t } from "../../platform/i18n/i18n";
import { DESERTED_AFTER } from "../../protocol.gen";
import { useEndRace } from "./useEndRace";

export function EndRaceNow() {
  const { myRun, runs, seats } = useRoomStore();
  const { clock } = useClient();
  const endRace = useEndRace();
  const awaited = [...seats.value.values()].filter(
    ({ seat, kind }) => kind === "human" && runs.value.get(seat)?.status === "racing",
  );
  const deserted = awaited.length > 0 && awaited.every(({ presence }) => presence === "away");
  const [offerAt, setOfferAt] = useState(Infinity);
  useLayoutEffect(() => setOfferAt(deserted ? clock.now() + DESERTED_AFTER : Infinity), [deserted]);
  const now = useNowUntil(() => [offerAt]);
  if (!deserted || myRun.value?.status !== "finished") return null;
  return (
    <div class="own-state cluster">
      <p role="status">
        {rich(
          "{names} {count, plural, one{is} other{are}} away, and nobody else is left to finish.",
          { names: <Names of={awaited} seats={seats.value} />, count: awaited.length },
        )}
      </p>
      <button type="button" class="primary" disabled={now < offerAt} onClick={endRace}>
        {t("End the race now")}
      </button>
    </div>
  );
}
