// The recovery link: making one, and offering it once a player has something worth keeping.

import { useState } from "preact/hooks";
import { tappedIn } from "../../net/classes";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { sendWholeProfile } from "../../net/profile";
import { deviceLabel } from "../../platform/deviceName";
import { saveFile } from "../../platform/download";
import { t } from "../../platform/i18n/i18n";
import { roundsOf } from "../../platform/i18n/words";
import { ownPreference } from "../../platform/storage/prefs";
import { keepStorage, oneOf } from "../../platform/storage/storage";
import { Dialog } from "../../ui/Dialog";
import { showError, showToast } from "../../ui/toast";
import { LinkField, useSecretLink } from "./SecretLink";

const WORTH_KEEPING = 5;

const declined = ownPreference<boolean>("recovery-declined", oneOf(false, true));

const save = (link: string) =>
  saveFile("attribute-match-recovery.txt", "text/plain", [`${link}\n`]);

interface Props {
  /** There is one already, which a new one puts out of use. */
  replaces?: boolean;
  /** A crowd may be looking, so the link goes straight into a file. */
  projected?: boolean;
  onClose?(): void;
}

export function RecoveryButton({ replaces = false, projected, onClose }: Props) {
  const client = useClient();
  const { ask } = client.session;
  const secretLink = useSecretLink();
  const [asking, setAsking] = useState(false);
  const [link, setLink] = useState("");
  const make = async () => {
    setAsking(false);
    keepStorage();
    sendWholeProfile(client); // The server takes requests in order.
    const made = secretLink((await ask({ type: "make_recovery", label: deviceLabel() })).secret);
    if (!projected) return setLink(made);
    save(made);
    showToast(t("The link is saved as a file. Keep it private."));
    onClose?.();
  };
  const close = () => {
    setLink("");
    onClose?.();
  };
  return (
    <>
      <button
        type="button"
        aria-haspopup={projected ? undefined : "dialog"}
        onClick={() => (replaces ? setAsking(true) : make().catch(showError))}
      >
        {replaces ? t("Replace the recovery link") : t("Save a recovery link")}
      </button>
      {asking && (
        <Dialog title={t("Replace the recovery link")} onClose={() => setAsking(false)}>
          <p>{t("The one that you saved before will stop working.")}</p>
          <button type="button" class="danger" onClick={() => make().catch(showError)}>
            {t("Replace it")}
          </button>
        </Dialog>
      )}
      {link && (
        <Dialog title={t("Your recovery link")} onClose={close}>
          <p>{t("Open it on any device to get your history back. It is shown only this once.")}</p>
          <LinkField label={t("Recovery link")} link={link} />
          <p class="muted small">
            {t("Keep it private, like a password. Whoever has it can play as you.")}
          </p>
          <button type="button" class="primary" onClick={() => save(link)}>
            {t("Save as a file")}
          </button>
        </Dialog>
      )}
    </>
  );
}

/** A pupil has a card instead, and no links. Undefined until the server has said. */
export const useIsPupil = () =>
  useQuery({ type: "get_my_rooms" }).answer?.rooms.some(({ role }) => role === "pupil");

export const RecoveryOffer = () => !declined.value && !tappedIn.value && <PlayersRecovery />;

function PlayersRecovery() {
  const rounds = useQuery({ type: "get_history" }).answer?.total ?? 0;
  const decline = () => {
    declined.value = true;
  };
  return (
    rounds >= WORTH_KEEPING && (
      <RecoveryPanel onDecline={decline}>
        {t(
          "You have played {rounds}. A recovery link keeps them yours if this browser forgets you.",
          { rounds: roundsOf(rounds) },
        )}
      </RecoveryPanel>
    )
  );
}

export const ReportRecovery = ({ projected }: Pick<Props, "projected">) => (
  <RecoveryPanel projected={projected}>
    {t("A browser can forget you, and your reports with you. A recovery link brings them back.")}
  </RecoveryPanel>
);

interface PanelProps extends Pick<Props, "projected"> {
  children: string;
  onDecline?(): void;
}

/** Shows until there is a recovery link. Its text says what would be lost. */
export function RecoveryPanel({ children, projected, onDecline }: PanelProps) {
  const [saved, setSaved] = useState(false);
  const recoveries = useQuery({ type: "get_devices" }).answer?.recoveries;
  const isPupil = useIsPupil();
  if (isPupil !== false || saved || recoveries?.length !== 0) return null;
  const button = <RecoveryButton projected={projected} onClose={() => setSaved(true)} />;
  if (projected) return button;
  return (
    <section class="panel stack unprinted recovery" aria-label={t("Recovery link")}>
      <p class="small">{children}</p>
      <div class="row wraps">
        {button}
        {onDecline && (
          <button type="button" class="quiet" onClick={onDecline}>
            {t("No thanks")}
          </button>
        )}
      </div>
    </section>
  );
}
