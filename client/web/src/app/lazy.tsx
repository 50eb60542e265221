// Lazy loading: draws a screen from the second download, and fetches that first if need be.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useClient } from "../net/context";
import { offlineError } from "../platform/i18n/errors";
import { t } from "../platform/i18n/i18n";
import { addressOf, loadLanguage } from "../platform/i18n/language";
import { Loading, openPanel } from "../ui/Screen";
import { showError } from "../ui/toast";

type Screens = typeof import("./screens");

const screens = signal<Screens | "failed" | null>(null);
let attempts = 0;

const fetchStyles = () =>
  new Promise((onload, onerror) => {
    const link = document.createElement("link");
    const href = addressOf("styles");
    document.head.append(Object.assign(link, { rel: "stylesheet", href, onload, onerror }));
  });

function fetchScreens() {
  const keep = (result: Screens | "failed" | null) => {
    screens.value = result;
  };
  // A browser remembers a failed import, so each retry needs an address of its own.
  const retry = `${addressOf("script")}?${attempts}`;
  const script: Promise<Screens> = attempts++ ? import(retry) : import("./screens");
  keep(null);
  // English will do until the catalog can be had.
  Promise.all([script, fetchStyles(), loadLanguage("rest").catch(() => {})]).then(
    ([loaded]) => keep(loaded),
    () => keep("failed"),
  );
}

export function whenLoaded(start: (loaded: Screens) => void) {
  screens.subscribe((loaded) => loaded && loaded !== "failed" && start(loaded));
}

export function needScreens() {
  if (!attempts) fetchScreens();
}

/** The connection may go before the page is touched. The first table has the line to itself first. */
export const needScreensSoon = () => setTimeout(needScreens, 1000);

export function retryScreens() {
  if (screens.value === "failed") fetchScreens();
}

// Whoever touches the page will soon want more than the table.
for (const gesture of ["pointerup", "keyup"]) {
  addEventListener(gesture, ({ target }) => {
    if (!attempts) fetchScreens();
    else if (!(target as Element).closest?.(".unloaded")) retryScreens();
  });
}

export function lazy(
  draw: (loaded: Screens) => ComponentChildren,
  fallback: ComponentChildren = <Loading local />,
) {
  needScreens();
  if (screens.value === "failed") return <LoadFailed isScreen={fallback !== null} />;
  return screens.value ? draw(screens.value) : fallback;
}

/** With no connection a reload would lose the page, and the files come with the next one. */
function LoadFailed({ isScreen }: { isScreen: boolean }) {
  if (!useClient().connection.isOffline.value) return <Reload />;
  if (openPanel.value) {
    openPanel.value = null;
    showError(offlineError());
  }
  return isScreen ? <Loading /> : null;
}

// After an upgrade the files that this page knows may be gone, and only a reload helps.
const Reload = () => (
  <div class="panel problem stack unloaded" role="alert">
    <p>{t("This screen could not be fetched. Reloading the page keeps your game.")}</p>
    <button type="button" class="primary" onClick={() => location.reload()}>
      {t("Reload")}
    </button>
  </div>
);
