// The details of a finished race, for the dialog behind `Review`.

import { rulesName } from "../lib/format";
import { FORMATS, type RaceView, type Replay, type RunView } from "../protocol.gen";
import type { Cast } from "../review/Name";
import { endingOf } from "../review/outcome";
import { Review } from "../review/Review";
import { ranked } from "../review/standings";
import { Places } from "./Places";

interface Props extends Cast {
  race: RaceView;
  runs: readonly RunView[];
  /** A room shows the places without waiting for it. */
  replay?: Replay;
}

export function RaceReview({ race, runs, replay, seats, you }: Props) {
  const { sweeps, title } = FORMATS[race.rules.format];
  return (
    <div class="review stack">
      <section class="panel results" aria-label="Places">
        <p class="muted">
          {rulesName(race.rules)}
          {race.known_deal && " · known deal"}. {endingOf(race)}
        </p>
        <Places order={ranked(runs)} rules={race.rules} seats={seats} you={you} />
        <p class="muted">
          Deal code <code>{race.deal}</code>
          {sweeps && `, played as ${title}`}
        </p>
      </section>
      {replay && <Review replay={replay} seats={seats} />}
    </div>
  );
}
