// Confetti that falls once and stays. It fills the nearest positioned ancestor, behind its content.

import "./Confetti.css";

const PIECES = 44;

// Multiples of an irrational number spread evenly, and the same way at every redraw.
const scatter = (index: number, step: number) => ((index + 1) * step) % 1;

export const Confetti = () => (
  <div class="confetti" aria-hidden="true">
    {Array.from({ length: PIECES }, (_, index) => (
      <i
        key={index}
        style={{
          "--x": scatter(index, 0.7549),
          "--y": scatter(index, 0.5698),
          "--turn": scatter(index, Math.SQRT2),
        }}
      />
    ))}
  </div>
);
