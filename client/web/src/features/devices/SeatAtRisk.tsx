import { useClient } from "../../net/context";
import { t } from "../../platform/i18n/i18n";

/** Without its token, a page that loads again is a stranger to the room. */
export function SeatAtRisk() {
  const { identity, store } = useClient();
  return (
    identity.isFleeting &&
    store.me.value && (
      <p class="notice">
        {t("This browser saves nothing, so reloading or closing the page will lose your seat.")}
      </p>
    )
  );
}
