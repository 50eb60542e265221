// The page that a device link, a recovery link or a short code leads to. Nothing is linked unasked.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { heldRounds } from "../../game/alone/held";
import { Hero } from "../../game/review/Hero";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { deviceLabel } from "../../platform/deviceName";
import type { ApiError } from "../../platform/i18n/errors";
import { reasonOf } from "../../platform/i18n/errors";
import { dotted, seriesOf } from "../../platform/i18n/format";
import { isolated, rich, t } from "../../platform/i18n/i18n";
import { roundsOf } from "../../platform/i18n/words";
import { navigate, remember, remembered } from "../../platform/routing/router";
import { decoded, pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";
import { keepStorage } from "../../platform/storage/storage";
import type { LinkPreview, Profile } from "../../protocol.gen";
import { CODE_INPUT } from "../../ui/fields";
import { Loading, Screen } from "../../ui/Screen";
import { showToast } from "../../ui/toast";
import { UseCard } from "../classes/UseCard";
import { addPlayer } from "./switching";

export function LinkDevice() {
  const [code] = useState(() => decoded(location.hash.slice(1)) || remembered().code);
  // Out of the address bar, where the next user of a shared computer would find it.
  useLayoutEffect(() => remember({ code }, pathTo("link")), []);
  return code ? (
    <Checked code={code} />
  ) : (
    <Page>
      <CodeForm />
    </Page>
  );
}

const Page = ({ children }: { children: ComponentChildren }) => (
  <Screen kind="page" title={t("Link this device")}>
    {children}
  </Screen>
);

interface FormProps {
  initial?: string;
  error?: ApiError;
  /** For a dialog, which has its own frame and its own directions. */
  onSent?(): void;
}

export function CodeForm({ initial = "", error, onSent }: FormProps) {
  const [typed, setTyped] = useState(initial);
  const submit = (event: Event) => {
    event.preventDefault();
    onSent?.();
    navigate(pathTo("link"), { state: { code: typed.trim().slice(0, 500) } });
  };
  return (
    <form class={onSent ? "stack" : "panel stack"} onSubmit={submit}>
      <label class="stack">
        <span class="muted">{t("Device code")}</span>
        <input
          {...CODE_INPUT}
          class="code-field long"
          aria-invalid={!!error}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {error && (
        <p class="bad" role="alert">
          {reasonOf(error)}
        </p>
      )}
      <button type="submit" class="primary">
        {t("Continue")}
      </button>
      {!onSent && (
        <p class="muted small">
          {t(
            "On the device that you play on, open My stats and press Link a device. You can also paste a recovery link here.",
          )}
        </p>
      )}
    </form>
  );
}

function Checked({ code }: { code: string }) {
  const { answer, error } = useQuery({ type: "check_link", code });
  if (error)
    return (
      <Page>
        <CodeForm initial={code} error={error} />
      </Page>
    );
  if (typeof answer?.class_title === "string") return <UseCard code={code} preview={answer} />;
  return answer ? (
    <Confirm code={code} preview={answer} />
  ) : (
    <Loading title={t("Link this device")} />
  );
}

function Confirm({ code, preview: { theirs, yours } }: { code: string; preview: LinkPreview }) {
  const { identity, session } = useClient();
  const [error, setError] = useState<ApiError | null>(null);
  const [busy, setBusy] = useState(false);
  const link = async () => {
    setBusy(true);
    await session.ask({ type: "use_link", code, label: deviceLabel() });
    keepStorage();
    const { name, avatar, rounds } = theirs;
    if (name) identity.saveName(name);
    identity.saveAvatar({ avatar, chosen: true });
    if (rounds) knowsTheGame.value = true;
    showToast(t("The device is linked."));
    navigate(pathTo("stats"), { replace: true });
  };
  // The page loads again as a new, empty player, and that one is linked.
  const addBeside = () => addPlayer({ address: pathTo("link"), state: { code, agreed: true } });
  useLayoutEffect(() => void (remembered().agreed && link().catch(setError)), []);
  // The server may not have heard of them yet.
  const held = heldRounds.value.filter(({ over, refusal }) => over && !refusal);
  const played = Math.max(yours?.rounds ?? 0, held.length);
  const isTaken = !!(played || identity.savedName()) && !identity.isFleeting;
  if (error)
    return (
      <Page>
        <CodeForm initial={code} error={error} />
      </Page>
    );
  return (
    <Page>
      <section class="panel problem stack">
        <Hero face={theirs.avatar} headline={headlineOf(theirs, !yours)}>
          <p class="muted">
            {dotted(
              roundsOf(theirs.rounds),
              seriesOf(theirs.devices.filter(Boolean).map(isolated)),
            )}
          </p>
        </Hero>
        {yours ? (
          <>
            {isTaken && (
              <>
                <button type="button" class="primary" disabled={busy} onClick={addBeside}>
                  {t("Add as another player")}
                </button>
                <p>
                  {t(
                    "Whoever plays here already keeps their own history. Or make the two one player:",
                  )}
                </p>
              </>
            )}
            {played > 0 && (
              <p>
                {t("What was played here ({rounds}) joins that history. This cannot be undone.", {
                  rounds: roundsOf(played),
                })}
              </p>
            )}
            <p class="notice">
              {t("Go on only if that player is you. Both devices then share everything.")}
            </p>
            <button
              type="button"
              class={isTaken ? undefined : "primary"}
              disabled={busy}
              onClick={() => link().catch(setError)}
            >
              {t("Link this device")}
            </button>
            <button type="button" onClick={() => navigate(pathTo("home"), { replace: true })}>
              {t("Cancel")}
            </button>
          </>
        ) : (
          <a class="button primary" href={pathTo("stats")}>
            {t("My stats")}
          </a>
        )}
      </section>
    </Page>
  );
}

function headlineOf({ name }: Profile, already: boolean) {
  if (already) return t("This device is linked already");
  return name
    ? rich("Play as {name} here?", { name: <bdi>{name}</bdi> })
    : t("Play as your other device does?");
}
