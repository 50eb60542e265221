// Which kinds of set take me longest.

import { CardRow } from "../../cards/Face";
import { count, seconds } from "../../lib/format";
import type { Pace } from "../../protocol.gen";

// A set with one, two, three and four features different.
const EXAMPLES = [
  [0, 1, 2],
  [9, 13, 17],
  [0, 13, 26],
  [0, 40, 80],
];

export function Paces({ paces }: { paces: readonly Pace[] }) {
  const slowest = Math.max(...paces.map(({ mean }) => mean));
  return (
    <section class="panel paces">
      <h2 class="muted">Which sets take you longest</h2>
      {paces.map(({ differences, sets, mean }) => (
        <div key={differences}>
          <span aria-hidden="true">
            <CardRow cards={EXAMPLES[differences - 1] ?? []} />
          </span>
          <div>
            <p>
              {count(differences, "feature")} different: <b>{seconds(mean)}</b>{" "}
              <small class="muted">({count(sets, "set")})</small>
            </p>
            <span class="bar">
              <i style={{ scale: `${mean / slowest} 1` }} />
            </span>
          </div>
        </div>
      ))}
    </section>
  );
}
