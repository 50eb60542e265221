// Playing by keyboard. Keys go by where they sit, so every layout gets the same block of keys.

import { signal } from "@preact/signals";

// In slot order. Tall cards run down the keyboard's columns, and wide ones along its rows.
const TALL_KEYS = "QAZWSXEDCRFVTGBYHNUJM";
const WIDE_KEYS = "123QWEASDZXC456RTYFGH";

export const keysInUse = signal(false);
const printed = signal<ReadonlyMap<string, string>>(new Map());

function codeOf(slot: number, tall: boolean): string {
  const key = (tall ? TALL_KEYS : WIDE_KEYS).charAt(slot);
  return /\d/.test(key) ? `Digit${key}` : `Key${key}`;
}

/** What is printed on a letter or digit key, as far as the browser tells or presses have shown. */
export const printedOn = (code: string) =>
  ((code.startsWith("Key") && printed.value.get(code)) || code.slice(-1)).toUpperCase();

export const keyLabel = (slot: number, tall: boolean) => printedOn(codeOf(slot, tall));

export function isForTheTable(event: KeyboardEvent): boolean {
  const elsewhere = (event.target as Element).closest("input, select, textarea, dialog");
  return !(elsewhere || event.ctrlKey || event.metaKey || event.altKey);
}

/** Where a US keyboard has `/`, or wherever this one has it, unless that is among the letters. */
export const isHintKey = ({ code, key }: KeyboardEvent) =>
  code === "Slash" || (key === "/" && !code.startsWith("Key"));

/** The slot whose key was pressed, or -1. */
export function slotOfKey(event: KeyboardEvent, tall: boolean, slots: number): number {
  if (isHintKey(event)) return -1;
  const slot = Array.from({ length: slots }, (_, each) => codeOf(each, tall)).indexOf(event.code);
  if (slot >= 0 && event.key.length === 1) {
    printed.value = new Map([...printed.value, [event.code, event.key]]);
  }
  return slot;
}

/** The slot that an arrow key leads to. Null for any other key. */
export function slotOfArrow(
  key: string,
  from: number,
  tall: boolean,
  slots: number,
): number | null {
  const arrow = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].indexOf(key);
  if (arrow < 0) return null;
  const sign = arrow % 2 ? 1 : -1;
  const withinLine = arrow >= 2 === tall;
  const to = from + sign * (withinLine ? 1 : 3);
  const sameLine = Math.floor(to / 3) === Math.floor(from / 3);
  return to >= 0 && to < slots && (sameLine || !withinLine) ? to : from;
}

export function showKeys() {
  if (keysInUse.peek()) return;
  keysInUse.value = true;
  const { keyboard } = navigator as {
    keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
  };
  keyboard?.getLayoutMap().then(
    (layout) => {
      printed.value = new Map([...layout, ...printed.value]);
    },
    () => undefined,
  );
}
