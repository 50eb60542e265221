// What a newcomer gets of a kept room while its owner is out: a way to ask, and then to wait.

import { useEffect, useState } from "preact/hooks";
import { Primer } from "../../game/play/Primer";
import { useClient } from "../../net/context";
import { useNow } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { showError } from "../../ui/toast";

const KNOCK_EVERY = 4000;

/** `knock` tries to get in again, since the server tells nothing to someone who is outside. */
export function AskToJoin({ code, knock }: { code: string; knock(): void }) {
  const { identity, session } = useClient();
  const [asked, setAsked] = useState(false);
  const turn = Math.floor(useNow(KNOCK_EVERY) / KNOCK_EVERY);
  useEffect(() => {
    if (asked) knock();
  }, [asked, turn]);
  const ask = (event: Event) => {
    event.preventDefault();
    const [name, avatar] = [identity.savedName(), identity.savedAvatar()?.avatar];
    session
      .query({ type: "ask_to_join", code, name, avatar })
      .then(() => setAsked(true), showError);
  };
  return (
    <Screen kind="page" title={t("Room")}>
      <form class="panel problem stack" onSubmit={ask}>
        <h2>{asked ? t("You have asked to join") : t("This room is for its members")}</h2>
        <p role="status">
          {asked
            ? t("This page lets you in as soon as the owner says yes or comes in.")
            : t("Give a name that its owner will know.")}
        </p>
        {!asked && (
          <>
            <OwnName />
            <button type="submit" class="primary">
              {t("Ask to join")}
            </button>
          </>
        )}
        <a class="button" href={pathTo("home")}>
          {t("Play on my own")}
        </a>
      </form>
      <Primer />
    </Screen>
  );
}
