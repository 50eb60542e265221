// How a puzzle went, as one emoji for each set in the order found. It shows no card.

import { type Frame, PUZZLE_SETS } from "../../protocol.gen";

const QUICK = 15_000;
const STEADY = 45_000;

export function pictureOfPuzzle(times: readonly number[], frames: readonly Frame[]): string {
  const marks = Array.from({ length: PUZZLE_SETS }, (_, index) => {
    const at = times[index];
    if (at === undefined) return "⬜";
    if (frames.some(({ board }) => board.step === index && board.lit.length)) return "💡";
    const took = at - (times[index - 1] ?? 0);
    return took <= QUICK ? "🟩" : took <= STEADY ? "🟨" : "🟧";
  });
  return marks.join("");
}
