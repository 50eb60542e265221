import { useState } from "preact/hooks";
import { t } from "../../platform/i18n/i18n";

/** As many rounds as a list shows unasked, and as a printed table has columns for. */
export const ROUNDS_SHOWN = 20;

/** The latest rounds of a long match, and a button that brings the rest. */
export function useLatest<T>(all: readonly T[]) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? all : all.slice(-ROUNDS_SHOWN);
  const more = shown.length < all.length && (
    <button type="button" class="quiet" onClick={() => setShowsAll(true)}>
      {t("Show earlier rounds")}
    </button>
  );
  return [shown, more] as const;
}
