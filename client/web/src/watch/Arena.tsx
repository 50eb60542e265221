// The spectator's layout, shared by live races and replays: tables, standings and the chart.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Cards } from "../cards/card";
import { mediaQuery } from "../lib/prefs";
import type { BySeat } from "../net/roomStore";
import {
  type BoardView,
  FORMATS,
  type RaceView,
  type RunView,
  type SeatView,
} from "../protocol.gen";
import { Chart } from "../review/Chart";
import { Name, Names } from "../review/Name";
import { hasScored, winnersOf } from "../review/outcome";
import { leadChanges, ranked } from "../review/standings";
import { Standings } from "../room/Standings";
import { classes } from "../ui/classes";
import { Scrolling } from "../ui/Scrolling";
import { WatchedTable } from "./WatchedTable";

const ROWS_SHOWN = 16;

const narrow = mediaQuery("(max-width: 43.75em)");
const veryWide = mediaQuery("(min-aspect-ratio: 2/1) and (min-width: 93.75em)");

export interface Following {
  chosen: readonly number[];
  tables: number;
  choose(seat: number): void;
  reset(): void;
}

/** Whose tables the viewer wants. The leaders fill the places left. */
export function useFollowing(initial: readonly number[] = []): Following {
  const [chosen, setChosen] = useState(initial);
  const space = veryWide.value ? 3 : 2;
  const choose = (seat: number) =>
    setChosen(
      chosen.includes(seat)
        ? chosen.filter((each) => each !== seat)
        : [...chosen, seat].slice(-space),
    );
  // On a phone, choosing one racer gives them the whole screen.
  const tables = narrow.value && chosen.length === 1 ? 1 : space;
  return { chosen, tables, choose, reset: () => setChosen([]) };
}

interface Props {
  race: RaceView;
  seats: BySeat<SeatView>;
  runs: readonly RunView[];
  tables: { board: BoardView; sets?: readonly Cards[] }[];
  now: number;
  you: number | null;
  /** Null where no tables may be seen, and the standings take their place. */
  following: Following | null;
  /** A replay has reached the end of its race. */
  over?: boolean;
  /** Drawn over the tables, such as the countdown. */
  overlay?: ComponentChildren;
  children?: ComponentChildren;
}

export function Arena({
  race,
  seats,
  runs,
  tables,
  now,
  you,
  following,
  over = false,
  overlay,
  children,
}: Props) {
  const order = ranked(runs);
  const startsAt = race.starts_at ?? now;
  const lead = leadChanges(order).at(-1);
  const winners = winnersOf(order);
  const scoreless = over && order.length > 1 && !race.called_off && !order.some(hasScored);

  return (
    <div class={classes("arena", { "no-tables": !following })}>
      <div class="stage">
        {tables.map(({ board, sets }) => {
          const place = order.findIndex((run) => run.seat === board.seat);
          const run = order[place];
          return (
            run && (
              <WatchedTable
                key={FORMATS[race.rules.format].shared ? "shared" : board.seat}
                board={board}
                rules={race.rules}
                run={run}
                place={place + 1}
                seats={seats}
                now={now}
                opensAt={race.phase === "over" ? 0 : startsAt}
                sets={sets}
                over={over}
              />
            )
          );
        })}
        {overlay}
      </div>
      <div class="ranks" style={{ "--columns": Math.min(Math.ceil(order.length / ROWS_SHOWN), 3) }}>
        <Scrolling label="Racers">
          <Standings
            order={order}
            seats={seats}
            you={you}
            chosen={following?.chosen}
            onChoose={following?.choose}
          />
        </Scrolling>
        <p class="callout" aria-live="polite">
          {winners.length > 0 ? (
            <span key="won">
              <Names of={winners} seats={seats} />
              {winners.length > 1 ? " share first place" : " wins!"}
            </span>
          ) : scoreless ? (
            <span key="none">No winner</span>
          ) : (
            lead && (
              <span key={lead.seat}>
                <Name seat={lead.seat} seats={seats} /> takes the lead
              </span>
            )
          )}
        </p>
      </div>
      <div class="extras">
        {!!following?.chosen.length && (
          <button type="button" class="quiet" onClick={following.reset}>
            Follow the leaders
          </button>
        )}
        <div class="panel paper">
          <Chart runs={order} seats={seats} until={Math.max(0, now - startsAt)} you={you} />
        </div>
        {children}
      </div>
    </div>
  );
}
