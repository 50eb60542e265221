// The address bar as a signal.

import { signal } from "@preact/signals";

/** What a history entry remembers across a reload without showing it in the address. */
export interface Hidden {
  code?: string;
  round?: string;
  slot?: string;
}

const read = () => ({ path: location.pathname, hidden: (history.state ?? {}) as Hidden });

export const route = signal(read());

export function navigate(path: string, { replace = false, hidden = {} as Hidden } = {}) {
  const isHere = path === location.pathname && hidden.round === read().hidden.round;
  history[replace || isHere ? "replaceState" : "pushState"](hidden, "", path);
  route.value = read();
}

addEventListener("popstate", () => {
  route.value = read();
});

// Links within the site change the screen and keep the socket.
addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (link && plain && link.origin === location.origin && !link.download) {
    event.preventDefault();
    navigate(link.pathname);
  }
});
