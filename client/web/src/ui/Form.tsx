// A form that is sent once at a time, and shows a refusal in place, since a toast may be covered.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { reasonOf } from "../platform/i18n/errors";

interface Props {
  action: string;
  kind?: "primary" | "danger";
  disabled?: boolean;
  onSubmit(): Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ action, kind = "primary", disabled, onSubmit, children }: Props) {
  const [refusal, setRefusal] = useState("");
  const [busy, setBusy] = useState(false);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setRefusal("");
    await onSubmit().catch((error) => setRefusal(reasonOf(error)));
    setBusy(false);
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      {refusal && (
        <p class="bad" role="alert">
          {refusal}
        </p>
      )}
      <button type="submit" class={kind} disabled={disabled} aria-busy={busy}>
        {action}
      </button>
    </form>
  );
}
