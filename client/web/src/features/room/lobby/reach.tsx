// Why other devices may not be getting in.

import { useMemo } from "preact/hooks";
import { useClient } from "../../../net/context";
import { useNowUntil } from "../../../net/hooks";
import { t } from "../../../platform/i18n/i18n";
import "./reach.css";

/** About as long as it takes to get a phone out, scan the code and see nothing happen. */
const PATIENCE = 45_000;

const isLoopback = (url: string) => /^https?:\/\/(localhost|127\.|\[::1\]|0\.0\.0\.0)/.test(url);

export function LoopbackNotice({ link }: { link: string }) {
  const { network, welcome } = useClient().connection;
  if (!isLoopback(link)) return null;
  return (
    <p class="notice">
      {t("This link works on this computer alone.")}{" "}
      {network.value
        ? t("Connect it to the Wi-Fi to let phones in.")
        : welcome.value?.local_only
          ? t("The window that started the game says how to let phones in.")
          : t("To invite others, open the game at this computer’s network address.")}
    </p>
  );
}

/** Whether a server on a local network has been waited on for a while, and no device has come. */
export function useNoPhones(): boolean {
  const { clock, connection } = useClient();
  const { public_url, reached } = connection.network.value ?? {};
  const due = useMemo(() => clock.now() + PATIENCE, [public_url]);
  return useNowUntil(() => [due]) >= due && !!public_url && !reached;
}

export const NoPhones = () => (
  <div class="panel no-phones" role="status">
    <b>{t("Phones not getting in?")}</b>
    <ul>
      <li>{t("They must be on the same Wi-Fi as this computer.")}</li>
      <li>{t("This computer’s firewall must allow the game, which it calls Python.")}</li>
      <li>{t("School and guest networks often keep devices apart. Try a phone’s hotspot.")}</li>
    </ul>
  </div>
);
