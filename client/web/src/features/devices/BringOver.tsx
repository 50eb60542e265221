// An installed app's first launch on an iPhone or iPad, where Safari's player is out of its reach.

import { useClient } from "../../net/context";
import { noConnection } from "../../platform/i18n/errors";
import { rich, t } from "../../platform/i18n/i18n";
import { endTheOffer } from "../../platform/storage/installed";
import { Dialog } from "../../ui/Dialog";
import { CodeForm } from "./LinkDevice";

export const BringOver = () => (
  <Dialog title={t("Played in Safari before?")} onClose={endTheOffer}>
    <p>
      {rich(
        "To bring your history and streak here, open {site} in Safari, go to My stats and press Link a device. Then type its code here.",
        { site: <bdi>{location.host}</bdi> },
      )}
    </p>
    {useClient().connection.isOffline.value && <p role="status">{noConnection()}</p>}
    <CodeForm onSent={endTheOffer} />
    <button type="button" onClick={endTheOffer}>
      {t("Start as a new player")}
    </button>
  </Dialog>
);
