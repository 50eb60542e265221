// Why an address has no round, with the way on that suits the cause.

import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { DealCodeForm } from "../../ui/fields";
import { useOpenPasted } from "../../ui/openPasted";

/** `typed` is the deal code that was asked for, unless it was a day. */
export function SoloError({ error, typed }: { error: ApiError; typed?: string }) {
  const openPasted = useOpenPasted();
  return (
    <ErrorScreen error={error}>
      {typed ? (
        <DealCodeForm action={t("Play it")} initial={typed} onSubmit={openPasted} />
      ) : (
        <button type="button" class="primary" onClick={() => navigate(pathTo("today"))}>
          {t("Today's puzzle")}
        </button>
      )}
    </ErrorScreen>
  );
}
