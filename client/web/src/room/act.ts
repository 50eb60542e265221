import { command, type Request } from "../net/session";
import { report } from "../ui/toast";

/** Send a command whose effect shows by itself. A refusal is announced. */
export const act = (request: Request) => command(request).catch(report);
