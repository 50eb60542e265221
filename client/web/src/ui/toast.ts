// A short message that shows over any screen and goes by itself.

import { signal } from "@preact/signals";
import type { Trouble } from "../net/session";

export const toast = signal("");
let timer: number | undefined;

export function announce(text: string) {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, 3500);
}

export const report = (trouble: Trouble) => announce(trouble.reason);
