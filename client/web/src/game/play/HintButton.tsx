// The Hint button. While a hint is not yet on offer it is dimmed, and a line fills along its foot.

import { useMemo } from "preact/hooks";
import { useNowUntil } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";

interface Props {
  /** When a hint comes on offer, by the server's clock. Null means no wait. */
  readyAt: number | null;
  disabled: boolean;
  onPress(): void;
}

export function HintButton({ readyAt, disabled, onPress }: Props) {
  const left = (readyAt ?? 0) - useNowUntil(() => [readyAt ?? 0]);
  const waits = left > 0 && !disabled;
  const duration = useMemo(() => `${left}ms`, [readyAt, waits]);
  return (
    <button
      type="button"
      class="hint"
      disabled={disabled}
      aria-disabled={waits || undefined}
      aria-keyshortcuts="/"
      onClick={onPress}
    >
      {t("Hint")}
      {waits && <i key={readyAt} style={{ animationDuration: duration }} />}
    </button>
  );
}
