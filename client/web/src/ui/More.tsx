// A screen's lesser actions, behind one button. Back, Escape or a choice closes them.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import { Dialog } from "./Dialog";

/** A control that opens something of its own needs the list to stay. */
const CHOICE = ":is(button, a):not([aria-haspopup], [aria-expanded], [type=submit])";

export function More({ children }: { children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t("More")}
      </button>
      {open && <MoreDialog onClose={() => setOpen(false)}>{children}</MoreDialog>}
    </>
  );
}

export function MoreDialog({
  onClose,
  children,
}: {
  onClose(): void;
  children: ComponentChildren;
}) {
  const closeOnChoice = ({ target, currentTarget }: Event) => {
    const dialog = (currentTarget as Element).closest("dialog");
    if ((target as Element).closest(CHOICE)?.closest("dialog") === dialog) onClose();
  };
  return (
    <Dialog title={t("More")} onClose={onClose}>
      {/* biome-ignore lint/a11y: it only hears the clicks of the controls in it */}
      <div class="stack" onClick={closeOnChoice}>
        {children}
      </div>
    </Dialog>
  );
}
