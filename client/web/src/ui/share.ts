// Passing a link or a result on, with whatever this browser offers. Plain HTTP offers least.

import { useClient } from "../net/context";
import { t } from "../platform/i18n/i18n";
import { showToast } from "./toast";

/** Makes links by which other people's devices can reach this server. */
export function usePublicUrl() {
  const { network, welcome } = useClient().connection;
  return (path: string) => ((network.value ?? welcome.value)?.public_url ?? location.origin) + path;
}

export async function share(text: string, copied = t("Link copied.")) {
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    try {
      return await navigator.share(/\s/.test(text) ? { text } : { url: text });
    } catch (error) {
      if ((error as DOMException).name === "AbortError") return;
    }
  }
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelecting(text)) return void prompt(t("Copy this:"), text);
  }
  showToast(copied);
}

function copyBySelecting(text: string): boolean {
  const focused = document.activeElement as HTMLElement | null;
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.className = "unseen";
  // Outside an open dialog nothing can be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  focused?.focus();
  return copied;
}
