// An attempt at a challenge: a room of one's own, with ghosts for rivals.

import { useEffect } from "preact/hooks";
import { useClient } from "../../net/context";
import { useMembership } from "../../net/hooks";
import type { JoinRequest } from "../../net/session";
import { t } from "../../platform/i18n/i18n";
import { remember } from "../../platform/routing/router";
import { challengeSlot, saveRound } from "../../platform/storage/unfinishedRounds";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading } from "../../ui/Screen";
import { RoomScreen } from "./Room";

export function Attempt({ id, round }: { id: string; round: string }) {
  const { identity, session, store } = useClient();
  const name = identity.savedName();
  const request: JoinRequest = { type: "take_challenge", challenge: id, round, name };
  const ready = useMembership(request);
  const over = store.race.value?.phase === "over";
  const begun = ready && store.race.value?.phase !== "waiting";
  useEffect(() => {
    if (begun) saveRound(challengeSlot(id), round, over);
    // From here a reload leads to the ranking, never to another attempt.
    if (begun && over) remember({ over: true });
  }, [begun, over]);

  const [room, error] = [store.room.value, session.error.value];
  if (!error)
    return ready && room ? <RoomScreen room={room} /> : <Loading title={t("Challenge")} />;
  const rejoin = () => session.join(request);
  if (error.code === "overloaded") return <ErrorScreen error={error} onRetry={rejoin} />;
  return (
    <ErrorScreen error={error}>
      {error.code === "replaced" && (
        <button type="button" class="primary" onClick={rejoin}>
          {t("Continue here")}
        </button>
      )}
    </ErrorScreen>
  );
}
