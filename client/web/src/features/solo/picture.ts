// How a puzzle went, as one emoji for each set in the order found. It shows no card.

import { PUZZLE_SETS, type SoloMove } from "../../protocol.gen";

const QUICK = 15_000;
const STEADY = 45_000;

export function pictureOfPuzzle(moves: readonly SoloMove[]): string {
  const marks: string[] = [];
  let [since, wasLit] = [0, false];
  for (const { kind, at, cards } of moves) {
    wasLit ||= kind === "hint" && cards.length > 0;
    if (kind !== "set") continue;
    marks.push(wasLit ? "💡" : at - since <= QUICK ? "🟩" : at - since <= STEADY ? "🟨" : "🟧");
    [since, wasLit] = [at, false];
  }
  return marks.join("") + "⬜".repeat(PUZZLE_SETS - marks.length);
}
