import type { Request } from "../net/session";
import { useSession } from "../state/context";
import { showError } from "./toast";

/** Sends a command whose effect shows by itself. A refusal shows as a toast. */
export function useCommand() {
  const { command } = useSession();
  return (request: Request) => command(request).catch(showError);
}
