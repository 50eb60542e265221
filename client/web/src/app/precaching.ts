// Has the service worker keep the game's files. It starts only once the page has its own.

import type { Client } from "../net/context";
import { locale } from "../platform/i18n/i18n";
import { wantedLanguage } from "../platform/i18n/language";
import { ANIMALS } from "../protocol.gen";
import { pictureOf } from "../ui/Avatar";

export function keepForOffline({ connection }: Client) {
  if (!navigator.serviceWorker) return void fetchAnimals().catch(() => {});
  // A frame is always loaded from the server, which says who may show it.
  if (top !== self) return;
  // The worker reads the language from its address, so a later release keeps the same one.
  const register = () =>
    navigator.serviceWorker.register(`/worker.js?${wantedLanguage()}`).catch(() => {});
  // Each connection is a new chance for a download that broke off.
  connection.welcome.subscribe(register);
  locale.subscribe(register);
  if (/^(localhost|127\.0\.0\.1|\[::1])$/.test(location.hostname))
    connection.isOffline.subscribe((is) => is && makeWayForOthers().catch(() => {}));
}

/** Plain HTTP has no worker. An open page finds these in the browser's own cache. */
async function fetchAnimals() {
  for (const animal of ANIMALS) await (await fetch(pictureOf(animal))).blob();
}

/**
 * On one's own machine another program may have the port by now, and the worker would hide it for
 * ever. Elsewhere a stranger's answer is likelier to be that of a proxy whose server is down.
 */
async function makeWayForOthers() {
  const { status, headers } = await fetch("/worker.js", { method: "HEAD" });
  if (status < 500 && !headers.get("Content-Type")?.includes("javascript"))
    (await navigator.serviceWorker.getRegistration())?.unregister();
}
