// The racer's screen: the table, with the standings by it.

import { mediaQuery, showStandings } from "../app/prefs";
import { ordinal } from "../app/words";
import { mySeat, nameOf, runs, seats } from "../net/mirror";
import { Play } from "../play/Play";
import type { RaceView } from "../protocol.gen";
import { Chart } from "../review/Chart";
import { ranked } from "../review/order";
import { Standings } from "./Standings";

const CHARTED = 6;

const roomy = mediaQuery("(orientation: landscape) and (min-height: 560px)");
const tall = mediaQuery("(min-height: 700px), (orientation: landscape)");

export function Racing({ race }: { race: RaceView }) {
  const order = ranked(runs.value.values());
  const you = mySeat.value;
  const place = order.findIndex((run) => run.seat === you) + 1;
  const underWay = order.length > 1 && order.some((run) => run.sets > 0);
  const rows = roomy.value ? (race.rules.mode === "puzzle" ? 6 : 10) : tall.value ? 5 : 3;
  const toggle = () => {
    showStandings.value = !showStandings.value;
  };
  return (
    <Play
      race={race}
      ready
      solo={false}
      title={
        underWay
          ? `${ordinal(place)} of ${order.length}`
          : race.known_deal
            ? "Race · known deal"
            : "Race"
      }
      lead={
        showStandings.value && (
          <>
            <Standings order={order} seats={seats.value} you={you} rows={rows} />
            {roomy.value && order.length <= CHARTED && race.rules.mode !== "puzzle" && (
              <div class="panel paper">
                <Chart
                  runs={order}
                  nameOf={(seat) => (seat === you ? "You" : nameOf(seat))}
                  you={you}
                />
              </div>
            )}
          </>
        )
      }
      tools={
        <button
          type="button"
          class="icon"
          aria-label={`${showStandings.value ? "Hide" : "Show"} standings`}
          title="Standings"
          onClick={toggle}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d={`M5 7h14M5 12h9M5 17h5${showStandings.value ? "" : "M4 21L20 3"}`} />
          </svg>
        </button>
      }
    />
  );
}
