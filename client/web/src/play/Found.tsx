// Puzzle's six slots.

import type { Cards } from "../cards/card";
import { CardRow } from "../cards/Face";
import { PUZZLE_SETS } from "../protocol.gen";

export const Found = ({ sets }: { sets: readonly Cards[] }) => (
  <ol class="found" aria-label="Sets found">
    {Array.from({ length: PUZZLE_SETS }, (_, index) => {
      const cards = sets[index];
      return (
        <li key={index}>
          {cards ? <CardRow cards={cards} /> : <span class="unseen">Not found yet</span>}
        </li>
      );
    })}
  </ol>
);
