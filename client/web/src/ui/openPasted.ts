// What people type or paste into a code field: a code, any of our links, or a message with one.

import { readDeal } from "../engine/typedCodes";
import { useSession } from "../net/context";
import type { Session } from "../net/session";
import type { ApiError } from "../platform/i18n/errors";
import { navigate, route } from "../platform/routing/router";
import { matchRoute, pathTo } from "../platform/routing/routes";
import { showError } from "./toast";

const start = (text: string, length: number) => [...text.trim()].slice(0, length).join("");

const isOtherLink = (text: string) => /\/\w/.test(text) && !/\/d\//i.test(text);

/** What can be played alone is read here. The server reads the rest. */
async function pathMeant(text: string, ask: Session["ask"]): Promise<string | null> {
  const read = readDeal(text);
  if ("deal" in read && !isOtherLink(text))
    return pathTo("deal", read.deal + (read.seconds ? `-${read.seconds / 60}min` : ""));
  const daily = text.match(/\w(\/daily(\/\d{4}-\d\d-\d\d)?)\/?(?![\w/-])/i)?.[1];
  return daily?.toLowerCase() ?? (await ask({ type: "read_code", text })).path;
}

/**
 * Goes to where the text leads. With `enter`, a room is left to that.
 * What leads nowhere is tried as the field's own kind of code, whose refusal says why.
 */
export function useOpenPasted() {
  const { ask } = useSession();
  return async (text: string, enter?: (code: string) => void) => {
    const from = route.value.path;
    const typed = start(text, 200);
    // A mistyped deal code needs no server to say so.
    const isForDeal = !enter && !isOtherLink(text);
    const meant = await pathMeant(start(text, 900), ask).catch((error: ApiError) =>
      error.code === "offline" && isForDeal ? null : showError(error),
    );
    if (meant === undefined || route.value.path !== from) return;
    if (!meant) return enter ? enter(typed) : navigate(pathTo("deal", encodeURIComponent(typed)));
    const [path = "", secret = ""] = meant.split("#");
    const { name, id } = matchRoute(path);
    if (enter && (name === "room" || name === "watch")) enter(secret ? `${id}#${secret}` : id);
    // A device's code is a secret, and stays out of the address.
    else if (name === "link") navigate(path, { state: { code: secret } });
    else navigate(meant);
  };
}
