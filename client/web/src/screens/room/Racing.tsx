// The racer's screen: the table, with the standings by it.

import { ordinal } from "../../lib/format";
import { mediaQuery, showStandings } from "../../lib/prefs";
import { Play } from "../../play/Play";
import type { RaceView } from "../../protocol.gen";
import { Chart } from "../../review/Chart";
import { ranked } from "../../review/standings";
import { Standings } from "../../room/Standings";
import { useRoomStore } from "../../state/context";

const CHARTED = 6;

const hasSidePanel = mediaQuery("(orientation: landscape) and (min-height: 35em)");
const tall = mediaQuery("(min-height: 43.75em), (orientation: landscape)");

export function Racing({ race }: { race: RaceView }) {
  const { mySeat, nameOf, runs, seats } = useRoomStore();
  const order = ranked(runs.value.values());
  const you = mySeat.value;
  const place = order.findIndex((run) => run.seat === you) + 1;
  const underWay = order.length > 1 && order.some((run) => run.sets > 0);
  const rows = hasSidePanel.value ? (race.rules.mode === "puzzle" ? 6 : 10) : tall.value ? 5 : 3;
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
            {hasSidePanel.value && order.length <= CHARTED && race.rules.mode !== "puzzle" && (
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
