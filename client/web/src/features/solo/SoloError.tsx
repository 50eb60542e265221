// Why a solo round was refused, with the way on that suits the cause.

import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { DealCodeForm } from "../../ui/fields";
import { useOpenPasted } from "../../ui/openPasted";

export interface ErrorProps {
  error: ApiError;
  /** The deal code that was asked for. */
  typed?: string;
  onRetry(): void;
}

export function SoloError({ error, typed, onRetry }: ErrorProps) {
  const openPasted = useOpenPasted();
  if (error.code === "overloaded")
    return <ErrorScreen error={error} onRetry={onRetry} offersSolo={false} />;
  const wrongDay = error.code.endsWith("_date");
  return (
    <ErrorScreen error={error}>
      {error.code === "bad_code" || error.code === "bad_settings" ? (
        <DealCodeForm action={t("Play it")} initial={typed} onSubmit={openPasted} />
      ) : (
        <button
          type="button"
          class="primary"
          onClick={wrongDay ? () => navigate(pathTo("today")) : onRetry}
        >
          {wrongDay ? t("Today's puzzle") : t("Continue here")}
        </button>
      )}
    </ErrorScreen>
  );
}
