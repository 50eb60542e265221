// What is left for the browser to read of a code. The server reads the rest.

import { decoded } from "./routes";

/** The `#` and secret of a kept room's invitation, which goes after its code. Empty if none. */
export const invitationIn = (text: string) => decoded(text).match(/#[a-z\d]{20}/i)?.[0] ?? "";
