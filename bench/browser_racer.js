// A scripted racer inside the page: it looks for THINK ms whenever the table is whole, then taps
// the first set. It also notes when the cards first turned up, and every frame's length.

const THINK = 400;
const VALUES = [
  ["1", "2", "3"],
  ["blue", "orange", "ink"],
  ["solid", "dotted", "hollow"],
  ["circle", "triangle", "square"],
];

const seen = { faceUpAt: null, frames: [], presses: [] };
window.seen = seen;

const digits = (card) => VALUES.map((names) => names.findIndex((n) => card.ariaLabel.includes(n)));
const isSet = (a, b, c) => a.every((digit, index) => (digit + b[index] + c[index]) % 3 === 0);

function firstSet(cards) {
  const rows = cards.map(digits);
  for (let a = 0; a < rows.length; a++)
    for (let b = a + 1; b < rows.length; b++)
      for (let c = b + 1; c < rows.length; c++)
        if (isSet(rows[a], rows[b], rows[c])) return [cards[a], cards[b], cards[c]];
}

let thinking = false;

function look() {
  const cards = [...document.querySelectorAll("[aria-label=Table] .card")];
  if (thinking || !cards.length || cards.some((card) => !card.matches(".up"))) return;
  seen.faceUpAt ??= performance.timeOrigin + performance.now();
  const set = firstSet(cards);
  if (!set) return;
  thinking = true;
  setTimeout(async () => {
    for (const card of set) {
      const start = performance.now();
      card.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      await Promise.resolve();
      seen.presses.push(performance.now() - start);
    }
    thinking = false;
    look();
  }, THINK);
}

new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });

window.countFrames = (last) =>
  requestAnimationFrame((now) => {
    if (last && seen.faceUpAt && document.querySelector("[aria-label=Table]")) {
      seen.frames.push(now - last);
    }
    window.countFrames(now);
  });
