// Shows the action that is about to be carried out, with the button that takes it back.

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import { closeDialogs } from "../platform/routing/views";
import { undo, waitingAction } from "../platform/undo";
import "./UndoBar.css";

export function UndoBar() {
  const action = waitingAction.value;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!action) return;
    // Nothing outside an open dialog can be pressed.
    closeDialogs();
    const before = document.activeElement as HTMLElement | null;
    button.current?.focus();
    return () => before?.focus({ preventScroll: true });
  }, [action]);
  return (
    action && (
      <p key={action.text} class="toast undo-bar hstack" role="alert">
        <span>{`${action.text}…`}</span>
        <button
          ref={button}
          type="button"
          class="danger undo"
          onClick={undo}
          onKeyDown={({ key }) => key === "Escape" && undo()}
        >
          {t("Undo")}
        </button>
      </p>
    )
  );
}
