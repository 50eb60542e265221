// A pupil's card, used at home. The pupil becomes a player here, beside any that the device has.

import { useLayoutEffect } from "preact/hooks";
import { heldRounds } from "../../game/alone/held";
import { Hero } from "../../game/review/Hero";
import { tappedIn } from "../../net/classes";
import { useClient } from "../../net/context";
import { deviceLabel } from "../../platform/deviceName";
import type { ApiError } from "../../platform/i18n/errors";
import { isolated, rich, t } from "../../platform/i18n/i18n";
import { navigate, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { playerId } from "../../platform/storage/players";
import { keepStorage } from "../../platform/storage/storage";
import type { LinkPreview } from "../../protocol.gen";
import { Form } from "../../ui/Form";
import { Screen } from "../../ui/Screen";
import { showError, showToast } from "../../ui/toast";
import { addPlayer, playersHere, switchPlayer } from "../devices/switching";

export function UseCard({ code, preview }: { code: string; preview: LinkPreview }) {
  const { identity, session } = useClient();
  const { theirs, yours, class_title } = preview;
  const { avatar } = theirs;
  const name = theirs.name ?? "";
  // Rounds that have yet to be uploaded are someone's too.
  const hasPlayed = yours?.rounds || heldRounds.value.length;
  const isFree = !yours || !(hasPlayed || identity.savedName() || tappedIn.value);

  async function become() {
    await session.ask({ type: "use_link", code, label: deviceLabel() });
    keepStorage();
    identity.saveName(name);
    identity.saveAvatar({ avatar, chosen: true });
    showToast(t("You are playing as {name}.", { name }));
    navigate(pathTo("home"), { replace: true });
  }
  // The page loads again as that other player, and goes on with no second question.
  async function beside() {
    const landing = { address: pathTo("link"), state: { code, agreed: true } };
    const known = playersHere().find(
      (each) => each.id !== playerId && each.name === name && each.avatar?.animal === avatar.animal,
    );
    if (known && !remembered().agreed) switchPlayer(known.id, landing);
    else addPlayer(landing);
  }
  const orBeside = (error: ApiError) =>
    error.code === "device_in_use" ? beside() : Promise.reject(error);
  useLayoutEffect(() => {
    if (!yours || (remembered().agreed && isFree)) become().catch(showError);
  }, []);

  return (
    <Screen kind="page" title={isolated(class_title || "Attribute Match")}>
      <section class="panel problem stack">
        <Hero face={avatar} headline={rich("Play as {name} here?", { name: <bdi>{name}</bdi> })} />
        <Form
          action={t("Yes, that is me")}
          onSubmit={() => (isFree ? become().catch(orBeside) : beside())}
        >
          <p>
            {t(
              "This device will remember you, so use your card only at home. Anyone else who plays here keeps their own history.",
            )}
          </p>
        </Form>
        <button type="button" onClick={() => navigate(pathTo("home"), { replace: true })}>
          {t("Cancel")}
        </button>
      </section>
    </Screen>
  );
}
