// A button for something final. A finger may have slipped, so it gets a moment to take it back.

import { useEffect, useState } from "preact/hooks";
import { wasTouch } from "./taps";

const TIME_TO_UNDO = 2500;

export function UndoableButton({ children, onPress }: { children: string; onPress(): void }) {
  const [pressed, setPressed] = useState(false);
  useEffect(() => {
    if (!pressed) return;
    const timer = setTimeout(onPress, TIME_TO_UNDO);
    return () => clearTimeout(timer);
  }, [pressed]);
  const press = () => (pressed || wasTouch() ? setPressed(!pressed) : onPress());
  return (
    <button type="button" class={pressed ? "danger undo" : "quiet"} onClick={press}>
      {pressed ? "Undo" : children}
    </button>
  );
}
