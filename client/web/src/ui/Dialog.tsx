// A modal panel that closes by Escape, by its button, or by a tap outside it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import "./Dialog.css";

interface Props {
  title: string;
  kind?: "drawer" | "box";
  /** A control beside the one that closes it. */
  corner?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, kind = "box", corner, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.showModal();
    element.addEventListener("click", ({ target }) => target === element && element.close());
    return () => element.close();
  }, []);
  // The event comes late, and must not close a dialog that has taken this one's place.
  const onClosed = ({ target }: Event) => (target as Element).isConnected && onClose();
  return (
    <dialog ref={dialog} class={kind} aria-label={title} onClose={onClosed}>
      <div>
        <div class="heading">
          <h2 class="grows">{title}</h2>
          {corner}
          <button type="button" class="icon" aria-label={t("Close")} onClick={onClose}>
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d="M6 6l12 12M18 6L6 18" />
            </svg>
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface OpenerProps {
  /** What the button shows. */
  face: ComponentChildren;
  /** The button's name, if its face is a picture. */
  label?: string;
  title: string;
  children: ComponentChildren;
}

/** A button, and the dialog that it opens. */
export function Opener({ face, label, title, children }: OpenerProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-label={label} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {face}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
