// The service worker: it keeps one release's files, so that the game starts with no connection.
//
// A new worker takes over as soon as it has all its files. That changes nothing in an open page,
// which still gets its own release's, and chooses when to load again (see app/releases.ts).

import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { matchRoute } from "./platform/routing/routes";

declare const self: ServiceWorkerGlobalScope;
/** From build.js. `catalogs` has each language's files. */
declare const RELEASE: { build: string; files: string[]; catalogs: Record<string, string[]> };

const { build, files, catalogs } = RELEASE;
const PREFIX = "attribute-match-";
const cacheName = PREFIX + build;
const PAGE = "/";

/** In the middle of an upgrade, another node may answer with another release's page. */
async function ifOurs({ response }: { response: Response }) {
  const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
  const isOurs = response.ok && (!isPage || (await response.clone().text()).includes(build));
  return isOurs ? response : null;
}

const precache = new PrecacheController({ cacheName, plugins: [{ cacheWillUpdate: ifOurs }] });
// Workbox fetches one file at a time, in order. So a cache that has the page is whole.
const wanted = [...files, ...(catalogs[location.search.slice(1)] ?? []), PAGE];
precache.addToCacheList(wanted.map((url) => ({ url, revision: null })));

/** The release before this one stays, for the tabs that still run it. */
async function dropOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  let hasKeptOne = false;
  for (const name of others.filter((each) => each !== cacheName).reverse()) {
    if (!hasKeptOne && (await caches.match(PAGE, { cacheName: name }))) hasKeptOne = true;
    else await caches.delete(name);
  }
}

self.addEventListener("install", (event) => {
  self.skipWaiting();
  precache.install(event);
});
self.addEventListener("activate", (event) =>
  event.waitUntil(dropOldReleases().then(() => self.clients.claim())),
);

// Whatever no route takes is the server's: its own addresses, and frames, which its policy governs.
registerRoute(
  ({ request, url }) => request.destination === "document" && matchRoute(url.pathname).name,
  precache.createHandlerBoundToURL(PAGE),
);
// A retried import has a number after its address.
const ownFiles = new PrecacheRoute(precache, { ignoreURLParametersMatching: [/./] });
registerRoute(
  (asked) =>
    asked.request.mode !== "navigate" && asked.url.pathname !== PAGE && ownFiles.match(asked),
  ownFiles.handler,
);
registerRoute(
  ({ url, sameOrigin }) => sameOrigin && url.pathname.startsWith("/assets/"),
  async ({ request }) => (await caches.match(request, { ignoreSearch: true })) ?? fetch(request),
);
