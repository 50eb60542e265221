import type { ComponentChildren } from "preact";
import { useNavigation } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";

/** The two ways from playing alone to playing with others. */
export function RaceLinks({
  primary,
  children,
}: {
  primary?: boolean;
  children?: ComponentChildren;
}) {
  const { raceAFriend } = useNavigation();
  return (
    <div class="row">
      {children}
      <button type="button" class={primary ? "primary" : undefined} onClick={raceAFriend}>
        {t("Race a friend")}
      </button>
      <button type="button" onClick={() => navigate(pathTo("join"))}>
        {t("Join or watch")}
      </button>
    </div>
  );
}
