// Guards against what fingers do by accident.

const DOUBLE_TAP_TIME = 400;
const DOUBLE_TAP_REACH = 30;

let byTouch = false;
let last: MouseEvent | undefined;

/** Whether the latest press was a finger's. */
export const wasTouch = () => byTouch;

function noteInput(event: Event) {
  byTouch = (event as PointerEvent).pointerType === "touch";
}

/** The second half of a double tap must not press whatever the first half put in its place. */
function dropStrayClick(click: MouseEvent) {
  const before = last;
  last = click;
  if (!before || (before.target as Element).isConnected) return;
  const near = Math.hypot(click.x - before.x, click.y - before.y) < DOUBLE_TAP_REACH;
  const soon = click.timeStamp - before.timeStamp < DOUBLE_TAP_TIME;
  if (click.detail > 1 || (byTouch && near && soon)) {
    click.preventDefault();
    click.stopPropagation();
  }
}

addEventListener("pointerdown", noteInput, true);
addEventListener("keydown", noteInput, true);
addEventListener("click", dropStrayClick, true);
