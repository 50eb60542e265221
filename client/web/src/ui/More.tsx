// A screen's lesser actions, behind one button. Back, Escape or a choice closes them.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import { Dialog } from "./Dialog";

/** A control that opens something of its own needs the list to stay. */
const CHOICE = ":is(button, a):not([aria-haspopup], [aria-expanded], [type=submit])";

export function More({ children }: { children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  const closeOnChoice = ({ target, currentTarget }: Event) => {
    const dialog = (currentTarget as Element).closest("dialog");
    if ((target as Element).closest(CHOICE)?.closest("dialog") === dialog) setOpen(false);
  };
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t("More")}
      </button>
      {open && (
        <Dialog title={t("More")} onClose={() => setOpen(false)}>
          {/* biome-ignore lint/a11y: it only hears the clicks of the controls in it */}
          <div class="stack" onClick={closeOnChoice}>
            {children}
          </div>
        </Dialog>
      )}
    </>
  );
}
