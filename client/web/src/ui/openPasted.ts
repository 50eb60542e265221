import { invitationIn, readPasted } from "../platform/routing/pasted";
import { navigate } from "../platform/routing/router";
import { pathTo } from "../platform/routing/routes";

/** Go to whatever was typed or pasted. Anything unknown is tried as a deal code. */
export function openPasted(text: string) {
  const { name, id } = readPasted(text, "deal");
  const invitation = name === "room" || name === "watch" ? invitationIn(text) : "";
  // A device's code is a secret, and stays out of the address.
  navigate(pathTo(name, encodeURIComponent(id)) + invitation, {
    state: name === "link" ? { code: id } : {},
  });
}
