// A double tap, a double click and a held Enter each count as one press of a button or link.
// Without this, the second half would undo the first, or hit whatever had taken its place.

const DOUBLE_TAP_TIME = 400;
const LATE_TAP_TIME = 700;
const FINGER_REACH = 30;
const MOUSE_REACH = 4;
/** Buttons inside these are meant to be pressed in quick succession. */
const REPEATS = ".pager, [data-repeats]";

let byTouch = false;
let firstHalf: { click: MouseEvent; control: Element } | undefined;

function follows(event: MouseEvent) {
  if (!firstHalf) return false;
  const { x, y, timeStamp } = firstHalf.click;
  const near = Math.hypot(event.x - x, event.y - y) < (byTouch ? FINGER_REACH : MOUSE_REACH);
  return near && event.timeStamp - timeStamp < DOUBLE_TAP_TIME;
}

function drop(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

const isOnCard = ({ target }: Event) => (target as Element).closest("button.card");

/** A card is picked as the pointer goes down, before the browser has counted clicks. */
function onPointerDown(event: PointerEvent) {
  byTouch = event.pointerType === "touch";
  if (!isOnCard(event)) return;
  if (follows(event)) drop(event);
  else firstHalf = undefined;
}

function onClick(click: MouseEvent) {
  if (!click.detail) return; // It came from a key.
  const control = (click.target as Element).closest("button, a");
  const isSecond = firstHalf && (click.detail > 1 || (byTouch && follows(click)));
  if (isSecond && !(control === firstHalf?.control && control.closest(REPEATS))) drop(click);
  else firstHalf = control && !isOnCard(click) ? { click, control } : undefined;
}

/** For when a table gives way to buttons by itself, under a finger that was going for a card. */
export function ignoreLateTaps() {
  const { style } = document.body;
  style.pointerEvents = "none";
  setTimeout(() => {
    style.pointerEvents = "";
  }, LATE_TAP_TIME);
}

addEventListener("pointerdown", onPointerDown, true);
addEventListener("click", onClick, true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
