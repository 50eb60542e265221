// The details of a finished race, for its review.

import { dotted } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { formatName, rulesName } from "../../platform/i18n/words";
import { FORMATS, type RaceView, type Replay, type RunView } from "../../protocol.gen";
import { Deeds } from "../partners/SideOutcome";
import { asSides } from "../track/sides";
import type { Cast } from "./Name";
import { endingOf } from "./outcome";
import { Places } from "./Places";
import { Review } from "./Review";
import { ranked } from "./standings";

interface Props extends Cast {
  race: RaceView;
  runs: readonly RunView[];
  /** A room shows the places without waiting for it. */
  replay?: Replay;
}

export function RaceReview({ race, runs, replay, seats, you }: Props) {
  const { format } = race.rules;
  const { ranks } = FORMATS[format];
  const sides = asSides(runs, seats, you);
  const code = <code>{race.deal}</code>;
  return (
    <div class="review stack">
      <section class="panel results stack" aria-label={ranks ? t("Places") : t("Together")}>
        <p class="muted">
          {dotted(
            rulesName(race.rules),
            race.known_deal && t("known deal"),
            endingOf(race, runs, seats),
            replay?.paused?.length && t("This round was paused on the way."),
          )}
        </p>
        {ranks ? (
          <Places
            order={ranked(sides.runs)}
            rules={race.rules}
            seats={sides.seats}
            you={sides.you}
          />
        ) : (
          <Deeds runs={runs} seats={seats} you={you} />
        )}
        <p class="muted">
          {FORMATS[format].sweeps
            ? rich("Deal code {code}, played as {format}", { code, format: formatName(format) })
            : rich("Deal code {code}", { code })}
        </p>
      </section>
      {replay && <Review replay={replay} seats={seats} />}
    </div>
  );
}
