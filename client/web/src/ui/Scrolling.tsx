import type { ComponentChildren } from "preact";

/** A box for a list that may grow long. It takes the focus, so that keys can scroll it. */
export const Scrolling = ({ label, children }: { label: string; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  <div class="scrolls" role="group" aria-label={label} tabIndex={0}>
    {children}
  </div>
);
