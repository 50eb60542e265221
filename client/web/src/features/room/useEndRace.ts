import { useRoomStore } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { undoable } from "../../platform/undo";
import { showToast } from "../../ui/toast";
import { useCommand } from "../../ui/useCommand";

export function useEndRace(onEnded?: () => void) {
  const { race } = useRoomStore();
  const send = useCommand();
  return () => {
    const meant = race.value?.number;
    undoable(t("Ending the race"), async () => {
      const current = race.value;
      if (!current || current.number !== meant || current.phase === "over") return;
      if (!(await send({ type: "end_race" }))) return;
      onEnded?.();
      if (current.late_by)
        showToast(
          t("The race has ended. This screen is {seconds} s behind.", {
            seconds: current.late_by / 1000,
          }),
        );
    });
  };
}
