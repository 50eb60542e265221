// Undo for final actions. Anyone's hand can slip, so the action is only announced at first, and
// is carried out a moment later unless it has been taken back. One action waits at a time.

import { signal } from "@preact/signals";

const TIME_TO_UNDO = 2500;

interface Action {
  text: string;
  /** `early` if the player has moved on to something else before the time was up. */
  run(early: boolean): void;
}

export const waitingAction = signal<Action | null>(null);
let timer: number | undefined;

/** Announce an action in words such as "Giving up". */
export function undoable(text: string, run: Action["run"]) {
  commitAction();
  waitingAction.value = { text, run };
  timer = setTimeout(() => commitAction(false), TIME_TO_UNDO);
}

export function undo() {
  clearTimeout(timer);
  waitingAction.value = null;
}

export function commitAction(early = true) {
  const action = waitingAction.peek();
  undo();
  action?.run(early);
}
