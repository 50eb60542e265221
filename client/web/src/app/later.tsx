// Drawing a screen that has to be fetched first.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Loading } from "../ui/Problem";

type Screens = typeof import("./screens");

const screens = signal<Screens | "failed" | null>(null);
let asked = false;

function fetchScreens() {
  const keep = (result: Screens | "failed") => {
    screens.value = result;
  };
  if (!asked) import("./screens").then(keep, () => keep("failed"));
  asked = true;
}

// Whoever touches the page will soon want more than the table.
addEventListener("pointerup", fetchScreens, { once: true });
addEventListener("keyup", fetchScreens, { once: true });

export function later(
  draw: (loaded: Screens) => ComponentChildren,
  meanwhile: ComponentChildren = <Loading title="Attribute Match" />,
) {
  fetchScreens();
  if (screens.value === "failed") return <Unloaded />;
  return screens.value ? draw(screens.value) : meanwhile;
}

// A browser remembers a failed import until the page is loaded again.
const Unloaded = () => (
  <div class="panel problem unloaded" role="alert">
    <p>This screen could not be fetched. Reloading the page keeps your game.</p>
    <button type="button" class="primary" onClick={() => location.reload()}>
      Reload
    </button>
  </div>
);
