import { useLayoutEffect, useRef } from "preact/hooks";

/** A ref for a heading that takes the focus when its screen appears, so that it is read out. */
export function useFocusOnMount() {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return heading;
}
