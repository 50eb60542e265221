// Stands in for a part of a dialog that the server has yet to send.

import { useClient } from "../net/context";
import { noConnection } from "../platform/i18n/errors";
import { t } from "../platform/i18n/i18n";

export const Awaited = () => (
  <p role="status">{useClient().connection.isOffline.value ? noConnection() : t("Loading…")}</p>
);
