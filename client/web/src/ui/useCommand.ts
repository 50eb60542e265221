import { useSession } from "../net/context";
import type { Request } from "../net/session";
import { showError } from "./toast";

/** Sends a command whose effect shows by itself. A refusal shows as a toast. */
export function useCommand() {
  const { command } = useSession();
  return (request: Request) => command(request).catch(showError);
}
