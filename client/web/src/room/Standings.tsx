// Everyone's progress. A long field is cut to the leaders, the reader and their neighbours.

import { count } from "../lib/format";
import type { BySeat } from "../net/roomStore";
import type { RunView, SeatView } from "../protocol.gen";
import { presence } from "../track/field";
import { classes } from "../ui/classes";
import { PlayerName, SignalBars } from "./PlayerName";

interface Props {
  order: readonly RunView[];
  seats: BySeat<SeatView>;
  rows?: number;
  you?: number | null;
  chosen?: readonly number[];
  onChoose?(seat: number): void;
}

export function Standings({ order, seats, rows = order.length, you, chosen, onChoose }: Props) {
  const mine = order.findIndex((run) => run.seat === you);
  const wanted = [mine, 0, mine - 1, mine + 1, ...order.keys()].filter((index) => order[index]);
  const listed = [...new Set(wanted)].slice(0, rows).sort((a, b) => a - b);
  return (
    <ol class="standings" aria-label="Standings">
      {listed.map((index) => {
        const run = order[index] as RunView;
        const seat = seats.get(run.seat);
        const state = presence(run, seat);
        const line = (
          <>
            <span class="place">{run.place ?? index + 1}</span>
            <PlayerName seat={seat} as={run.seat === you ? "You" : undefined} />
            <span class="track">
              <span class="bar">
                <i style={{ scale: `${run.progress / 1000} 1` }} />
              </span>
              {state && <small>{state}</small>}
            </span>
            <span class="sets">
              <span aria-hidden="true">{run.sets}</span>
              <span class="unseen">{count(run.sets, "set")}</span>
            </span>
            <SignalBars seat={seat} />
          </>
        );
        return (
          <li
            key={run.seat}
            class={classes("", { you: run.seat === you, done: run.time !== null })}
          >
            {onChoose && run.seat !== you ? (
              <button
                type="button"
                aria-pressed={chosen?.includes(run.seat)}
                onClick={() => onChoose(run.seat)}
              >
                {line}
              </button>
            ) : (
              <div>{line}</div>
            )}
          </li>
        );
      })}
    </ol>
  );
}

export { presence };
