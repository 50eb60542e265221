// This device's players: switching to one, adding one, and taking the present one off.

import { useState } from "preact/hooks";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { reasonOf } from "../../platform/i18n/errors";
import { rich, t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { closeView, openView } from "../../platform/routing/views";
import { playerId } from "../../platform/storage/players";
import { MAX_NAME_LENGTH } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { Awaited } from "../../ui/Awaited";
import { Dialog, Opener } from "../../ui/Dialog";
import { NAME_INPUT } from "../../ui/fields";
import { showError } from "../../ui/toast";
import { RecoveryButton, useIsPupil } from "./Recovery";
import {
  addPlayer,
  lostRounds,
  MAX_PLAYERS,
  PLAYERS,
  playersHere,
  switchPlayer,
} from "./switching";
import "./Players.css";

export function Players() {
  const { connection, identity } = useClient();
  const players = playersHere();
  const me = players.find(({ id }) => id === playerId);
  // A switch loads the page again, which takes the server or the service worker.
  const isOffline = connection.status.value !== "online" && !navigator.serviceWorker?.controller;
  const close = () => {
    remember({ tookOff: false, lost: 0 });
    closeView(PLAYERS);
  };
  return (
    <Dialog title={t("Switch player")} view={PLAYERS} onClose={close}>
      {remembered().tookOff && <p role="status">{t("A player was taken off this device.")}</p>}
      {!!remembered().lost && <p>{lostRounds(remembered().lost ?? 0)}</p>}
      {isOffline && <Awaited />}
      <ul class="players" aria-label={t("Players")}>
        {players.map(({ id, name, avatar }) => (
          <li key={id}>
            <button
              type="button"
              aria-current={id === playerId}
              disabled={isOffline}
              onClick={() => (id === playerId ? close() : switchPlayer(id))}
            >
              <Avatar of={avatar} />
              <bdi>{name}</bdi>
            </button>
          </li>
        ))}
      </ul>
      {identity.isFleeting ? (
        <p>{t("This browser saves nothing, so it cannot hold another player.")}</p>
      ) : players.length < MAX_PLAYERS ? (
        <NewPlayer disabled={isOffline} />
      ) : (
        <p class="muted">
          {t("This device holds {most} players at most. Take one off first.", {
            most: MAX_PLAYERS,
          })}
        </p>
      )}
      {me && (
        <div class="own-player stack">
          <a class="button quiet" href={pathTo("stats")} onClick={close}>
            {rich("Link {name} to another device", { name: <bdi>{me.name}</bdi> })}
          </a>
          <Opener
            face={rich("Take {name} off this device", { name: <bdi>{me.name}</bdi> })}
            title={me.name}
          >
            <TakeOff />
          </Opener>
        </div>
      )}
    </Dialog>
  );
}

/** Says whose home this is, before the wrong child's first tap. */
export function PlayingAs() {
  const { name = "", avatar } = playersHere().find(({ id }) => id === playerId) ?? {};
  return (
    <button
      type="button"
      class="quiet playing-as"
      aria-label={t("Playing as {name}", { name })}
      aria-haspopup="dialog"
      onClick={() => openView(PLAYERS)}
    >
      <Avatar of={avatar} />
      <bdi class="clipped">{name}</bdi>
    </button>
  );
}

function NewPlayer({ disabled }: { disabled: boolean }) {
  const [name, setName] = useState("");
  const add = (event: Event) => {
    event.preventDefault();
    addPlayer({ name: name.trim() });
  };
  return (
    <form class="inline" onSubmit={add}>
      <input
        {...NAME_INPUT}
        aria-label={t("New player's name")}
        placeholder={t("New player's name")}
        maxLength={MAX_NAME_LENGTH}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button type="submit" disabled={disabled}>
        {t("Add")}
      </button>
    </form>
  );
}

function TakeOff() {
  const { connection, session } = useClient();
  const [changes, setChanges] = useState(0);
  const { answer, error } = useQuery({ type: "get_devices" }, { refresh: changes });
  const isPupil = useIsPupil();
  if (!answer) return error ? <p>{reasonOf(error)}</p> : <Awaited />;
  const [own, other] = answer.devices;
  if (own && (isPupil || other || answer.recoveries.length))
    return (
      <>
        <p>
          {isPupil
            ? t("Their history stays with their class, and their card brings it back.")
            : other
              ? t(
                  "Their history stays on their other devices. A recovery link made here stops working.",
                )
              : t("Their recovery link will be the only way back to their history.")}
        </p>
        <button
          type="button"
          class="danger"
          onClick={() => session.ask({ type: "sign_out", device: own.id }).catch(showError)}
        >
          {t("Take off")}
        </button>
      </>
    );
  return (
    <>
      <p class="bad">
        {t("This player is on no other device. Their history and rooms will be lost for good.")}
      </p>
      <RecoveryButton onClose={() => setChanges(changes + 1)} />
      <button type="button" class="danger" onClick={() => connection.end()}>
        {t("Take off for good")}
      </button>
    </>
  );
}
