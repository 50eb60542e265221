import { t } from "../../platform/i18n/i18n";
import { gamePath } from "../../platform/routing/routes";
import type { RaceView } from "../../protocol.gen";
import { share, usePublicUrl } from "../../ui/share";

/** A solo round's deal code, and the link that gives a friend the same cards. */
export function GameLink({ race }: { race: RaceView }) {
  const publicUrl = usePublicUrl();
  const send = ({ currentTarget }: Event) => {
    // The message that follows would lie behind the dialog.
    (currentTarget as Element).closest("dialog")?.close();
    share(publicUrl(gamePath(race)), t("Game link copied."));
  };
  return (
    <div class="inline">
      <p class="grows">
        <small class="muted">{t("This deal")}</small>
        {race.deal ? <code>{race.deal}</code> : t("Daily puzzle")}
      </p>
      <button type="button" onClick={send}>
        {t("Game link")}
      </button>
    </div>
  );
}
