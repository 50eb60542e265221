// Adding, changing and removing this device's players. A change of player loads the page again.

import type { Client } from "../../net/context";
import { randomId, savedPlayer } from "../../net/identity";
import { t } from "../../platform/i18n/i18n";
import { forgetHistory, type HistoryState } from "../../platform/routing/router";
import { OWN_NAMES } from "../../platform/storage/ownNames";
import { chosenPlayer, keyOf, playerId, playerIds } from "../../platform/storage/players";
import { keepStorage, unstore } from "../../platform/storage/storage";
import { showToast } from "../../ui/toast";

export const MAX_PLAYERS = 12;

/** The view that lists them. */
export const PLAYERS = "players";

interface Landing {
  /** Where the page opens as that player. By default it is home. */
  address?: string;
  state?: HistoryState;
  /** New tabs go on opening as whoever they did. */
  thisTabOnly?: boolean;
}

export const playersHere = () =>
  playerIds().map((id, index) => {
    const { name, avatar } = savedPlayer(id);
    const shown = name.get() || t("Player {number}", { number: index + 1 });
    return { id, name: shown, avatar: avatar.get()?.avatar };
  });

export function switchPlayer(id: string, { address, state, thisTabOnly }: Landing = {}) {
  chosenPlayer("sessionStorage").set(id);
  if (!thisTabOnly) chosenPlayer("localStorage").set(id);
  forgetHistory(address, state);
  location.reload();
}

/** Add a player with a fresh token, and become them. If that cannot be, it says why. */
export function addPlayer({ name = "", ...landing }: Landing & { name?: string } = {}) {
  if (playerIds().length >= MAX_PLAYERS)
    return showToast(
      t("This device holds {most} players at most. Take one off first.", { most: MAX_PLAYERS }),
    );
  const id = Date.now().toString(36) + randomId().slice(0, 4);
  savedPlayer(id).token.set(randomId());
  if (!playerIds().includes(id))
    return showToast(t("This browser saves nothing, so it cannot hold another player."));
  savedPlayer(id).name.set(name);
  keepStorage();
  switchPlayer(id, landing);
}

export const lostRounds = (rounds: number) =>
  t(
    "{rounds, plural, one{# round on this device was not counted, and is gone too.} other{# rounds on this device were not counted, and are gone too.}}",
    { rounds },
  );

export function forgetThisPlayer() {
  for (const name of OWN_NAMES) unstore(keyOf(name, playerId));
}

/** Another tab may take this one's player off the device. */
export function endWithThePlayer({ identity, connection }: Client) {
  const check = () => {
    if (!identity.isFleeting && !identity.isSaved() && !connection.ending.peek()) connection.end();
  };
  check();
  addEventListener("storage", check);
  addEventListener("pageshow", check);
}
