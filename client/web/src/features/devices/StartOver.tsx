// What follows a sign-out or an erasure: whoever uses the device next finds nothing of the last
// player. The connection stays closed until that is so, or it could send their name again.

import { useLayoutEffect, useState } from "preact/hooks";
import { forgetHeld } from "../../game/alone/held";
import { type Client, useClient } from "../../net/context";
import { setCurrentRoom } from "../../net/currentRoom";
import { t } from "../../platform/i18n/i18n";
import { forgetHistory, navigate } from "../../platform/routing/router";
import { ownStored, playerId, playerIds } from "../../platform/storage/players";
import { forgetRounds } from "../../platform/storage/unfinishedRounds";
import { Dialog } from "../../ui/Dialog";
import { showToast } from "../../ui/toast";
import { forgetThisPlayer, lostRounds, PLAYERS, switchPlayer } from "./switching";

const PLAYERS_NOTES = ["kept-told", "recovery-declined", "unconfirmed"] as const;

const signedOut = () => t("This device was signed out. It now plays as someone new.");

export function StartOver() {
  const client = useClient();
  const { ending, reconnect } = client.connection;
  const { erasedAt } = ending.value ?? {};
  const [lost, setLost] = useState(0);
  const close = () => {
    ending.value = null;
  };
  useLayoutEffect(() => {
    if (!ending.value) return;
    const another = playerIds().find((id) => id !== playerId);
    if (erasedAt === undefined && another !== undefined) {
      const lost = forgetHeld();
      if (client.identity.isSaved()) forgetThisPlayer();
      return switchPlayer(another, { state: { views: [PLAYERS], tookOff: true, lost } });
    }
    // If another tab was first, the rounds here are the new player's.
    const { identity } = client;
    const isFirst = erasedAt ? erasedAt > +identity.erasure.get() : identity.isSaved();
    const dropped = isFirst || identity.isFleeting ? forgetHeld() : 0;
    setLost((before) => before + dropped);
    if (erasedAt === undefined) {
      client.identity.startOver();
      if (!dropped) showToast(signedOut());
      if (!dropped) close();
    } else dropErased(client, erasedAt);
    client.session.reset();
    forgetRounds();
    for (const name of PLAYERS_NOTES) ownStored("localStorage", name, () => null).set(null);
    setCurrentRoom(null);
    reconnect();
    forgetHistory();
    navigate("/", { replace: true });
  }, [ending.value]);
  if (erasedAt === undefined)
    return (
      lost > 0 && (
        <Dialog title={signedOut()} onClose={close}>
          <p>{lostRounds(lost)}</p>
        </Dialog>
      )
    );
  return (
    <Dialog title={t("Your data has been deleted.")} onClose={close}>
      <p>{t("Your name, animal and history are gone. This device now plays as someone new.")}</p>
      {lost > 0 && <p>{lostRounds(lost)}</p>}
    </Dialog>
  );
}

/** `at` is 0 for an erasure that this tab asked for, whose time it has yet to hear. */
function dropErased({ identity }: Client, at: number) {
  const saved = identity.erasure;
  if (at) identity.erasedAt = at;
  if (at && at <= +saved.get()) return; // Another tab was first, and may have a new name by now.
  if (at) saved.set(String(at));
  identity.saveName("");
  identity.saveAvatar(null);
}
