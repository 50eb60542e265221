// From fingers, mice, keys and screen readers to picks: each press counts exactly once.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Slot } from "./dealing";
import { isForTheTable, showKeys, slotOfArrow, slotOfKey } from "./keys";

// A click this soon after a press or its release is that same press.
const SAME_PRESS = 600;

export function useInput(
  table: RefObject<HTMLElement | null>,
  slots: Slot[],
  tall: boolean,
  onPick: ((card: number) => void) | undefined,
) {
  const [wanted, setFocused] = useState(0);
  const focused = Math.min(wanted, slots.length - 1);
  const press = usePress();
  const cardAt = (slot: number) => table.current?.querySelectorAll<HTMLElement>(".card")[slot];
  const pick = (slot: number) => {
    const found = slots[slot];
    if (found?.state === "up") onPick?.(found.card);
  };

  useLayoutEffect(() => {
    if (!onPick) return;
    // The focused slot may have gone with the last three cards.
    if (wanted > focused && document.activeElement === document.body) cardAt(focused)?.focus();
    const onKey = (event: KeyboardEvent) => {
      if (!isForTheTable(event)) return;
      const slot = slotOfKey(event, tall, slots.length);
      const next = slotOfArrow(event.key, focused, tall, slots.length);
      const inTable = table.current?.contains(document.activeElement);
      if (event.repeat && inTable && event.key === "Enter") event.preventDefault();
      if (slot < 0 && next === null) return;
      event.preventDefault();
      showKeys();
      if (next !== null) cardAt(inTable ? next : focused)?.focus();
      else if (!event.repeat) pick(slot);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (slot: number) => ({
    tabIndex: slot === focused && slots[slot]?.state === "up" ? 0 : -1,
    onFocus: () => setFocused(slot),
    ...press(() => pick(slot)),
  });
}

/** Handlers that act as a pointer goes down, so that no other finger on the screen can block it. */
export function usePress() {
  const pressedAt = useRef(-Infinity);
  return (act: () => void) => ({
    onPointerDown(event: PointerEvent) {
      pressedAt.current = event.timeStamp;
      if (event.button === 0) act();
    },
    onPointerUp(event: PointerEvent) {
      pressedAt.current = event.timeStamp;
    },
    // Without this, quick taps zoom the page and a late click lands on whatever came next.
    onTouchEnd: (event: TouchEvent) => event.cancelable && event.preventDefault(),
    onContextMenu: (event: Event) => event.preventDefault(),
    onClick(event: MouseEvent) {
      const since = event.timeStamp - pressedAt.current;
      if (since > (event.detail ? SAME_PRESS : 0)) act();
    },
  });
}
