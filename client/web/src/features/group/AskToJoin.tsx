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

type Stage = "asking" | "waiting" | "declined";

const advice = (): Record<Stage, string> => ({
  asking: t("Give a name that its owner will know."),
  waiting: t("This page lets you in as soon as the owner says yes or comes in."),
  declined: t("You were not let in. If you know the owner, ask them for an invite link."),
});

/** `knock` tries to get in again, since the server tells nothing to someone who is outside. */
export function AskToJoin({ code, knock }: { code: string; knock(): void }) {
  const { identity, session } = useClient();
  const refusal = session.error.value;
  const isPending = refusal?.key === "not_answered_yet";
  const [stage, setStage] = useState<Stage>(isPending ? "waiting" : "asking");
  const turn = Math.floor(useNow(KNOCK_EVERY) / KNOCK_EVERY);
  useEffect(() => {
    if (stage === "waiting") knock();
  }, [stage, turn]);
  useEffect(() => {
    if (isPending) setStage("waiting");
    else if (refusal && stage === "waiting") setStage("declined");
  }, [refusal]);
  const ask = (event: Event) => {
    event.preventDefault();
    const [name, avatar] = [identity.savedName(), identity.savedAvatar()?.avatar];
    session
      .ask({ type: "ask_to_join", code, name, avatar })
      .then(() => setStage("waiting"), showError);
  };
  return (
    <Screen kind="page" title={t("Room")}>
      <form class="panel problem stack" onSubmit={ask}>
        <h2>
          {stage === "waiting" ? t("You have asked to join") : t("This room is for its members")}
        </h2>
        <p role="status">{advice()[stage]}</p>
        {stage === "asking" && (
          <>
            <OwnName />
            <button type="submit" class="primary">
              {t("Ask to join")}
            </button>
          </>
        )}
        <a class={stage === "declined" ? "button primary" : "button"} href={pathTo("home")}>
          {t("Play on my own")}
        </a>
      </form>
      <Primer />
    </Screen>
  );
}
