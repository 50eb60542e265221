// What people type or paste into a code field: a code, any of our links, or a message with one.

import { useSession } from "../net/context";
import { navigate, route } from "../platform/routing/router";
import { matchRoute, pathTo } from "../platform/routing/routes";
import { showError } from "./toast";

const start = (text: string, length: number) => [...text.trim()].slice(0, length).join("");

/**
 * Goes to where the server reads the text as leading. With `enter`, a room is left to that.
 * What leads nowhere is tried as the field's own kind of code, whose refusal says why.
 */
export function useOpenPasted() {
  const { query } = useSession();
  return async (text: string, enter?: (code: string) => void) => {
    const from = route.value.path;
    const read = await query({ type: "read_code", text: start(text, 900) }).catch(showError);
    if (!read || route.value.path !== from) return;
    const typed = start(text, 200);
    if (!read.path)
      return enter ? enter(typed) : navigate(pathTo("deal", encodeURIComponent(typed)));
    const [path = "", secret = ""] = read.path.split("#");
    const { name, id } = matchRoute(path);
    if (enter && (name === "room" || name === "watch")) enter(secret ? `${id}#${secret}` : id);
    // A device's code is a secret, and stays out of the address.
    else if (name === "link") navigate(path, { state: { code: secret } });
    else navigate(read.path);
  };
}
