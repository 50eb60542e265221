// The spectator's layout, shared by live races and replays: the track, the tables and the chart.

import type { ComponentChildren, VNode } from "preact";
import type { Cards } from "../../engine/cards";
import { Chart } from "../../game/review/Chart";
import { ranked } from "../../game/review/standings";
import { isLarge, LEADERS, leadersOnly } from "../../game/track/lanes";
import { asSides } from "../../game/track/sides";
import { type Team, Track } from "../../game/track/Track";
import { type BySeat, isSeen } from "../../net/roomStore";
import {
  type BoardView,
  FORMATS,
  type RaceView,
  type RunView,
  type SeatView,
} from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { Callout } from "./Callout";
import { FollowControls, type Following } from "./following";
import { WatchedTable } from "./WatchedTable";
import "./Arena.css";

export { type Following, useFollowing } from "./following";

/** Racers with a lane of their own, under their teams' lanes. */
const TEAM_LEADERS = 3;
/** With more rows than this, a wide screen has no room for the chart. */
const CHARTED_ROWS = 4;

interface Props {
  race: RaceView;
  seats: BySeat<SeatView>;
  runs: readonly RunView[];
  teams: readonly Team[];
  tables: { board: BoardView; sets?: readonly Cards[] }[];
  now: number;
  you: number | null;
  /** Null where no tables may be seen, and the track takes their place. */
  following: Following | null;
  /** A class may be looking, so only the leaders are shown, and those who are picked. */
  discreet: boolean;
  /** A replay has reached the end of its race. */
  over?: boolean;
  /** Said in place of the race's events. */
  news?: string;
  /** Said while there are none. */
  idle?: VNode;
  /** Drawn over the tables, such as the countdown. */
  overlay?: ComponentChildren;
  children?: ComponentChildren;
}

/** The track's rows, and how many of them hold a herd: a team or the pack. */
function rowsFor(runs: readonly RunView[], teams: number) {
  if (teams) return { rows: teams + Math.min(runs.length, TEAM_LEADERS), herds: teams };
  return isLarge(runs.length) ? { rows: LEADERS + 1, herds: 1 } : { rows: runs.length, herds: 0 };
}

export function Arena(props: Props) {
  const { race, seats, runs, teams, tables, now, you, following, over = false } = props;
  const { rules } = race;
  const sent = ranked(runs);
  const { one_table, partners, ranks } = FORMATS[rules.format];
  const shared = one_table || !ranks;
  const picked = [
    ...(following?.chosen ?? []),
    ...(shared ? [] : tables.map(({ board }) => board.seat)),
  ];
  const order = props.discreet ? leadersOnly(sent, picked) : sent;
  const isWhole = order.every(isSeen);
  // Until someone leads, a private room has no table to show.
  const hasTables = following && (isWhole || tables.length > 0);
  const startsAt = race.starts_at ?? now;
  const sides = asSides(order, seats, you);
  const { rows, herds } = partners
    ? { rows: sides.runs.length, herds: 0 }
    : rowsFor(order, teams.length);
  const chooser = shared ? null : following;

  return (
    <div
      class={classes("arena vstack", {
        "no-tables": !hasTables,
        shared,
        full: rows > CHARTED_ROWS,
      })}
    >
      <p class="callout hstack" aria-live="polite">
        {props.news || (
          <Callout
            race={race}
            order={sides.runs}
            seats={sides.seats}
            you={sides.you ?? null}
            over={over}
            idle={props.idle}
          />
        )}
      </p>
      <div class="ranks" style={{ "--rows": rows, "--herds": herds }}>
        <Track
          order={order}
          teams={teams}
          seats={seats}
          rules={rules}
          rows={rows}
          you={you}
          chosen={chooser?.chosen}
          onChoose={chooser?.choose}
        />
      </div>
      <div class="tables">
        {tables.map(({ board, sets }) => {
          const run = order.find(({ seat }) => seat === board.seat);
          return (
            run && (
              <WatchedTable
                key={shared ? "shared" : (run.side ?? board.seat)}
                board={board}
                rules={rules}
                run={run}
                seats={seats}
                now={now}
                opensAt={race.phase === "over" ? 0 : startsAt}
                sets={sets}
                over={over}
              />
            )
          );
        })}
        {props.overlay}
      </div>
      <div class="extras vstack">
        {chooser && (
          <FollowControls
            following={chooser}
            runs={
              sides.runs.length > rows - herds || !isWhole
                ? sent.filter((run) => isSeen(run) && run.seat !== you)
                : []
            }
            seats={seats}
          />
        )}
        {!isLarge(sides.runs.length) && order.some(isSeen) && (
          <div class="panel paper">
            <Chart {...sides} until={Math.max(0, now - startsAt)} />
          </div>
        )}
        {props.children}
      </div>
    </div>
  );
}
