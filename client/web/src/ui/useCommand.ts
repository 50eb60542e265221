import { useRoomStore, useSession } from "../net/context";
import type { Request } from "../net/session";
import { t } from "../platform/i18n/i18n";
import { undoable } from "../platform/undo";
import { showError, showToast } from "./toast";

/** Sends a command whose effect shows by itself. A refusal shows as a toast. */
export function useCommand() {
  const { command } = useSession();
  return (request: Request) => command(request).catch(showError);
}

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
