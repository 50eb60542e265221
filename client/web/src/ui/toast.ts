// A short message that shows over any screen and goes by itself.

import { signal } from "@preact/signals";
import type { ApiError } from "../platform/i18n/errors";
import { reasonOf } from "../platform/i18n/errors";
import "./toast.css";

export const toast = signal("");
let timer: number | undefined;

export function showToast(text: string) {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, 3500);
}

export const showError = (error: ApiError) => showToast(reasonOf(error));
