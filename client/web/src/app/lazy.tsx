// Lazy loading: draws a screen from the second download, and fetches that first if need be.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Loading } from "../ui/ErrorScreen";

type Screens = typeof import("./screens");

const screens = signal<Screens | "failed" | null>(null);
let requested = false;

const fetchStyles = () =>
  new Promise((onload, onerror) => {
    const href = document.querySelector<HTMLMetaElement>("meta[name=lazy-styles]")?.content;
    const link = document.createElement("link");
    document.head.append(Object.assign(link, { rel: "stylesheet", href, onload, onerror }));
  });

function fetchScreens() {
  if (requested) return;
  requested = true;
  const keep = (result: Screens | "failed") => {
    screens.value = result;
  };
  Promise.all([import("./screens"), fetchStyles()]).then(
    ([loaded]) => keep(loaded),
    () => keep("failed"),
  );
}

// Whoever touches the page will soon want more than the table.
addEventListener("pointerup", fetchScreens, { once: true });
addEventListener("keyup", fetchScreens, { once: true });

export function lazy(
  draw: (loaded: Screens) => ComponentChildren,
  fallback: ComponentChildren = <Loading title="Attribute Match" />,
) {
  fetchScreens();
  if (screens.value === "failed") return <LoadFailed />;
  return screens.value ? draw(screens.value) : fallback;
}

// A browser remembers a failed import until the page is loaded again.
const LoadFailed = () => (
  <div class="panel problem unloaded" role="alert">
    <p>This screen could not be fetched. Reloading the page keeps your game.</p>
    <button type="button" class="primary" onClick={() => location.reload()}>
      Reload
    </button>
  </div>
);
