import { useSession } from "../../net/context";
import { openRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { showError } from "../../ui/toast";

interface Props {
  code: string;
  isOpen?: boolean;
  primary?: boolean;
  /** For a screen that is in the room already. */
  stays?: boolean;
}

export function StartLesson({ code, isOpen, primary = true, stays }: Props) {
  const { ask } = useSession();
  const start = () =>
    ask({ type: "start_lesson", code }).then(() => stays || openRoom(code), showError);
  return (
    <button type="button" class={primary ? "primary" : undefined} onClick={start}>
      {isOpen ? t("Back to the lesson") : t("Start a lesson")}
    </button>
  );
}
