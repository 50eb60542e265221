// The head of a results screen: a face and a headline, which takes the focus and so is read out.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Avatar as Look } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import "./Hero.css";

interface Props {
  face?: Look;
  /** A few words over the headline. */
  flag?: string | false;
  headline: ComponentChildren;
  won?: boolean;
  children?: ComponentChildren;
}

export function Hero({ face, flag, headline, won, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class={classes("hero stack", { won })}>
      {face && <Avatar of={face} />}
      {flag && <p class="hero-flag">{flag}</p>}
      <h2 ref={heading} tabIndex={-1}>
        {headline}
      </h2>
      {children}
    </div>
  );
}
