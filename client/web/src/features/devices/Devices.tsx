// My devices: linking another, signing one out, and the recovery link.

import { useEffect, useState } from "preact/hooks";
import { tappedIn } from "../../net/classes";
import { useClient } from "../../net/context";
import { useNow, useQuery } from "../../net/hooks";
import { sendWholeProfile } from "../../net/profile";
import { deviceLabel } from "../../platform/deviceName";
import { clockTime } from "../../platform/i18n/format";
import { isolated, rich, t } from "../../platform/i18n/i18n";
import { dateOf } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { keepStorage } from "../../platform/storage/storage";
import type { Device, Link } from "../../protocol.gen";
import { Dialog } from "../../ui/Dialog";
import { Qr } from "../../ui/Qr";
import { showError, showToast } from "../../ui/toast";
import { withoutScheme } from "../room/lobby/Invite";
import { LoopbackNotice } from "../room/lobby/reach";
import { RecoveryButton, useIsPupil } from "./Recovery";
import { LinkField, useSecretLink } from "./SecretLink";
import "./Devices.css";

/** While an offer shows, the list is asked for this often, to see it taken. */
const WATCH_EVERY = 2000;

export function Devices({ onLinked }: { onLinked(): void }) {
  const client = useClient();
  const { ask } = client.session;
  const [changes, setChanges] = useState(0);
  const [offer, setOffer] = useState<Link | null>(null);
  const [leaver, setLeaver] = useState<Device | null>(null);
  const { devices = [], recoveries = [] } =
    useQuery({ type: "get_devices" }, { refresh: changes }).answer ?? {};
  const isPupil = useIsPupil();
  const refresh = () => setChanges((count) => count + 1);
  const makeOffer = async () => {
    keepStorage();
    sendWholeProfile(client); // The server takes requests in order.
    ask({ type: "make_link", label: deviceLabel() }).then(setOffer, showError);
  };
  const signOut = ({ id }: Device) => {
    setLeaver(null);
    ask({ type: "sign_out", device: id }).then(refresh, showError);
  };
  const linked = () => {
    setOffer(null);
    showToast(t("The device is linked."));
    refresh();
    onLinked();
  };
  if (isPupil || tappedIn.value)
    return (
      <p class="panel muted">
        {t("To play as yourself on another device, use the card from your teacher.")}
      </p>
    );
  const [newest] = [...recoveries].sort((a, b) => b - a);
  return (
    <section class="panel stack people" aria-label={t("My devices")}>
      <h2 class="muted">{t("My devices")}</h2>
      <ul>
        {devices.map((device) => (
          <li key={device.id}>
            <span class="grows">
              <bdi>{labelOfDevice(device)}</bdi>
              <small class="muted">
                {device.you
                  ? t("This device")
                  : t("Last used {date}", { date: dateOf(device.used_at) })}
              </small>
            </span>
            {(devices.length > 1 || newest) && (
              <button
                type="button"
                class="quiet"
                aria-label={t("Sign out {device}", {
                  device: device.you ? t("this device") : labelOfDevice(device),
                })}
                onClick={() => setLeaver(device)}
              >
                {t("Sign out")}
              </button>
            )}
          </li>
        ))}
      </ul>
      <div class="row wraps">
        <button type="button" class="primary" onClick={makeOffer}>
          {t("Link a device")}
        </button>
        <a class="button" href={pathTo("link")}>
          {t("I have a code")}
        </a>
      </div>
      <p class="muted small">
        {newest
          ? t("You made a recovery link on {date}.", { date: dateOf(newest) })
          : t(
              "A browser can forget you, and Safari does after a week away. A recovery link brings your history back.",
            )}
      </p>
      <RecoveryButton replaces={!!newest} onClose={refresh} />
      {offer && (
        <Dialog title={t("Link a device")} onClose={() => setOffer(null)}>
          <Offer offer={offer} known={devices} onLinked={linked} onRenew={makeOffer} />
        </Dialog>
      )}
      {leaver && (
        <Dialog
          title={leaver.you ? t("This device") : isolated(labelOfDevice(leaver))}
          onClose={() => setLeaver(null)}
        >
          <p>
            {devices.length > 1
              ? t(
                  "Once signed out, it plays as someone new, and any recovery link made on it stops working. Your history stays with your other devices.",
                )
              : t(
                  "Once signed out, it plays as someone new. Your recovery link is the only way back.",
                )}
          </p>
          <button type="button" class="danger" onClick={() => signOut(leaver)}>
            {t("Sign out")}
          </button>
        </Dialog>
      )}
    </section>
  );
}

const labelOfDevice = ({ label, you }: Device) => label || (you ? deviceLabel() : t("A device"));

interface OfferProps {
  offer: Link;
  known: readonly Device[];
  onLinked(): void;
  onRenew(): void;
}

function Offer({ offer: { code, secret, expires_at }, known, onLinked, onRenew }: OfferProps) {
  const link = useSecretLink()(secret);
  const now = Math.min(useNow(1000, expires_at), expires_at);
  const latest = useQuery(
    { type: "get_devices" },
    { refresh: Math.floor(now / WATCH_EVERY) },
  ).answer;
  const isTaken =
    known.length > 0 && latest?.devices.some(({ id }) => !known.some((each) => each.id === id));
  useEffect(() => void (isTaken && onLinked()), [isTaken]);
  if (now === expires_at)
    return (
      <>
        <p>{t("This code has expired.")}</p>
        <button type="button" class="primary" onClick={onRenew}>
          {t("Make a new one")}
        </button>
      </>
    );
  const page = <bdi>{withoutScheme(link.replace(/#.*/, ""))}</bdi>;
  return (
    <div class="stack offered">
      <Qr text={link} label={t("QR code of the device link")} />
      <p>{rich("Scan this with your other device, or open {page} on it and type:", { page })}</p>
      <code>{code}</code>
      <LinkField label={t("Device link")} link={link} />
      <LoopbackNotice link={link} />
      <p class="muted small">
        {t("It works once, for {time} more. Whoever uses it becomes you.", {
          time: clockTime(expires_at - now + 999, 0),
        })}
      </p>
    </div>
  );
}
