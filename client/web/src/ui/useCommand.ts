import { undoable } from "../lib/undo";
import type { Request } from "../net/session";
import { useRoomStore, useSession } from "../state/context";
import { showError } from "./toast";

/** Sends a command whose effect shows by itself. A refusal shows as a toast. */
export function useCommand() {
  const { command } = useSession();
  return (request: Request) => command(request).catch(showError);
}

export function useEndRace() {
  const { race } = useRoomStore();
  const send = useCommand();
  return () => {
    const meant = race.value?.number;
    undoable("Ending the race", () => {
      const current = race.value;
      if (current?.number === meant && current?.phase !== "over") send({ type: "end_race" });
    });
  };
}
