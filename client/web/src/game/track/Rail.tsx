// The stretch of a lane along which animals move. Only transforms change, so a move costs no layout.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { reducedMotion } from "../../platform/storage/prefs";
import { classes } from "../../ui/classes";

const GLIDE = { duration: 450, easing: "cubic-bezier(.2,.8,.2,1)" };
const SHORTEST_TICK = 1 / 21;

/**
 * Slides an element in from where it was. `offset` gives the translation for a change of `value`.
 * Not a CSS transition, which an overtake would cancel by moving the lane within its list.
 */
export function useGlide<T extends HTMLElement>(value: number, offset: (by: number) => string) {
  const element = useRef<T>(null);
  const last = useRef(value);
  useLayoutEffect(() => {
    const by = last.current - value;
    last.current = value;
    if (by && !reducedMotion.peek())
      element.current?.animate({ transform: [offset(by), "none"] }, GLIDE);
  }, [value]);
  return element;
}

interface MoverProps {
  at: number;
  /** In a huddle, -1 above the middle and 1 below it. */
  row?: number;
  mine?: boolean;
  children?: ComponentChildren;
}

/** As wide as the rail, with its right end at `at`. */
export const Mover = ({ at, row = 0, mine, children }: MoverProps) => (
  <span
    ref={useGlide<HTMLSpanElement>(at, (by) => `translateX(${by * 100}%)`)}
    class={classes("mover", { mine })}
    style={{ translate: `${(at - 1) * 100}% ${row * 22}%` }}
  >
    {children}
  </span>
);

interface Props {
  /** How far it is filled. Without this there is no bar, only what runs on it. */
  at?: number;
  /** The distance between ticks. */
  stride?: number;
  children: ComponentChildren;
}

export const Rail = ({ at, stride = 0, children }: Props) => (
  <span class="rail" aria-hidden="true">
    {at !== undefined && (
      <span class="way" style={{ "--stride": stride < SHORTEST_TICK ? 2 : stride }}>
        <Mover at={at} />
      </span>
    )}
    {children}
  </span>
);
