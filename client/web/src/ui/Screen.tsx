// The frame of every screen: the menu button, a title, and the screen's own corner.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";

export const menuIsOpen = signal(false);

interface Props {
  kind: "play" | "page" | "wide" | "watch";
  title: string;
  corner?: ComponentChildren;
  children?: ComponentChildren;
  /** Stays in view while the rest scrolls. */
  footer?: ComponentChildren;
}

export function Screen({ kind, title, corner, children, footer }: Props) {
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  const openMenu = () => {
    menuIsOpen.value = true;
  };
  return (
    <div class={`screen ${kind}`}>
      <header>
        <button
          type="button"
          class="icon"
          aria-label="Menu"
          aria-haspopup="dialog"
          onClick={openMenu}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M4 6h16M4 12h16M4 18h16" />
          </svg>
        </button>
        <h1>{title}</h1>
        {corner}
      </header>
      <main>
        {children}
        {footer && <div class="footer">{footer}</div>}
      </main>
    </div>
  );
}
