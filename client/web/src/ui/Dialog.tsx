// A modal panel that closes by Back or Escape, by its button, or by a tap outside it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import { PASSING } from "../platform/routing/router";
import { useView } from "../platform/routing/views";
import "./Dialog.css";

const useName = (view?: string) => useState(view ?? PASSING + Math.random())[0];

interface Props {
  title: string;
  kind?: "drawer" | "box";
  /** A control beside the one that closes it. */
  corner?: ComponentChildren;
  /** Its view's name, if a reload and Forward are to open it again. */
  view?: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, kind = "box", corner, view, onClose, children }: Props) {
  const [isOpen, setOpen] = useView(useName(view));
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    setOpen(true);
    element.showModal();
    element.addEventListener("click", ({ target }) => target === element && element.close());
    return () => element.close();
  }, []);
  useLayoutEffect(() => () => void (isOpen && dialog.current?.close()), [isOpen]);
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
  /** As for `Dialog`. */
  view?: string;
  children: ComponentChildren;
}

/** A button, and the dialog that it opens. */
export function Opener({ face, label, title, view, children }: OpenerProps) {
  const name = useName(view);
  const [open, setOpen] = useView(name);
  return (
    <>
      <button type="button" aria-label={label} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {face}
      </button>
      {open && (
        <Dialog title={title} view={name} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
