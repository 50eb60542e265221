// Everyone's progress as a track: lanes for the leaders or the teams, and a pack for the rest.
// It is sized in em, fills its container's width, and reads nothing from the room store.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { type BySeat, isSeen } from "../../net/roomStore";
import { setsOf, targetOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { decimal, pointsOf, racersOf } from "../../platform/i18n/words";
import { FORMATS, type Rules, type RunView, type SeatView } from "../../protocol.gen";
import { Avatar, colorOf } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import { attending } from "../review/standings";
import { type Course, courseOf, huddle } from "./course";
import { inLanes, isLarge, mayShowPlace, placeIn, presence } from "./lanes";
import { KindTag, SignalBars } from "./marks";
import { Mover, Rail, useGlide } from "./Rail";
import { crewOf, sidesOf } from "./sides";
import { teamOf } from "./teams";
import "./Track.css";

/** A longer name is set smaller, and may take two lines. */
const SHORT_NAME = 12;
export const TEAMS_ALWAYS_SHOWN = 4;

/** A replay has no points until its end. */
export type Team = { team: number; points?: number };

interface Props {
  /** In order of place. */
  order: readonly RunView[];
  /** Each has a lane, in this order. */
  teams: readonly Team[];
  seats: BySeat<SeatView>;
  rules: Rules;
  /** The most rows, the pack's included. Up to four teams get one regardless. */
  rows: number;
  /** The most animals drawn in the pack, or in all the teams' lanes together. */
  crowd?: number;
  /** Always has a lane, unless teams take them all. So have the `chosen`. */
  you?: number | null;
  chosen?: readonly number[];
  /** Makes each racer's lane a button. */
  onChoose?(seat: number): void;
}

type Shared = Props & { course: Course; row: number };

/** The first few, of which the reader's own is always one. */
function firstOf<T>(all: readonly T[], count: number, isMine: (each: T) => boolean) {
  const isBehind = all.findIndex(isMine) >= count;
  return all.filter((each, index) => isMine(each) || index < count - Number(isBehind));
}

export function Track(props: Props) {
  const { order, rules, rows, crowd = 40, you, chosen = [] } = props;
  const course = courseOf(order, rules);
  const isWhole = order.every(isSeen);
  const mine = order.find(({ seat }) => seat === you);
  const { partners } = FORMATS[rules.format];
  const tables = partners ? firstOf(sidesOf(order), rows, ({ side }) => side === mine?.side) : [];
  const most = Math.max(rows, TEAMS_ALWAYS_SHOWN);
  const sides = partners ? [] : firstOf(props.teams, most, ({ team }) => team === mine?.terms.team);
  const hasPack =
    !partners && !sides.length && (!isWhole || order.length > rows || isLarge(order.length));
  const lanes = partners ? 0 : rows - sides.length - Number(hasPack);
  const laned = lanes > 0 ? inLanes(order, lanes, [you, ...chosen]) : [];
  const pack = hasPack ? order.filter((run) => !laned.includes(run)) : [];
  const shared = { ...props, course, crowd: crowd / (sides.length || 1) };
  return (
    <ol
      class={classes("lanes", {
        crowded: !partners && laned.length < order.length,
        "to-line": course.line === 1,
        "to-target": course.line !== null && course.line < 1,
      })}
      style={{ "--line": course.line ?? 1 }}
      aria-label={t("Standings")}
    >
      {tables.map((run, row) => (
        <TableLane key={run.side} {...shared} run={run} row={row} />
      ))}
      {sides.map((side, row) => (
        <TeamLane key={side.team} {...shared} side={side} row={row} />
      ))}
      {laned.map((run, row) => (
        <Lane key={run.seat} {...shared} run={run} row={sides.length + row} />
      ))}
      {pack.length > 0 && (
        <li class="pack">
          <span class="runner bare hstack">
            {laned.length ? t("{count} more", { count: pack.length }) : racersOf(pack.length)}
          </span>
          {isWhole ? (
            <Rail>
              <Herd {...shared} row={0} runs={pack} />
            </Rail>
          ) : (
            <Throng {...shared} row={0} runs={pack} />
          )}
        </li>
      )}
    </ol>
  );
}

interface RowProps {
  row: number;
  class: string;
  "data-color": string;
  "data-seat"?: number;
  children: ComponentChildren;
}

const Row = ({ row, ...rest }: RowProps) => (
  <li ref={useGlide<HTMLLIElement>(row, (by) => `translateY(${by * 100}%)`)} {...rest} />
);

function Lane(props: Shared & { run: RunView }) {
  const { run, row, order, seats, rules, course, you } = props;
  const seat = seats.get(run.seat);
  const mine = run.seat === you;
  const place = placeIn(order, run);
  const state = presence(run, seat);
  const at = course.at(run);
  const setsAtFirst = useRef(run.sets).current;
  const text = mine ? t("You") : (seat?.name ?? "");
  const name = (
    <>
      <bdi class={classes("", { long: text.length > SHORT_NAME })} translate={mine}>
        {text}
      </bdi>
      <KindTag seat={seat} />
      <SignalBars seat={seat} />
    </>
  );
  return (
    <Row
      row={row}
      class={classes("", { you: mine, idle: state !== "" && run.time === null })}
      data-seat={run.seat}
      {...colorOf(seat?.avatar)}
    >
      {!run.absent && place && mayShowPlace(place, order.length) && (
        <span class="unseen">{place}</span>
      )}
      <Runner {...props} mine={mine}>
        {name}
      </Runner>
      <Score run={run} rules={rules} />
      {state && <small class={classes("state", { behind: at > 0.5 })}>{state}</small>}
      <Rail at={at} stride={course.stride(run)}>
        <Mover at={at}>
          <Avatar of={seat?.avatar} />
          {run.sets > setsAtFirst && <i key={run.sets} class="gain" />}
        </Mover>
      </Rail>
    </Row>
  );
}

function Runner(props: Props & { run: RunView; mine: boolean; children: ComponentChildren }) {
  const { run, mine, chosen, onChoose, children } = props;
  return onChoose && !mine ? (
    <button
      type="button"
      class="runner bare hstack"
      aria-pressed={chosen?.includes(run.seat)}
      onClick={() => onChoose(run.seat)}
    >
      {children}
    </button>
  ) : (
    <span class="runner bare hstack">{children}</span>
  );
}

function Score({ run: { sets, terms }, rules }: { run: RunView; rules: Rules }) {
  const target = targetOf(rules, terms);
  return (
    <>
      <span class="score" aria-hidden="true">
        {sets}
        {target > 0 && <small>/{target}</small>}
      </span>
      <span class="unseen">
        {target ? t("{sets} of {target}", { sets, target: setsOf(target) }) : setsOf(sets)}
      </span>
    </>
  );
}

/** Partners share a table and a score, so their animals run as one. */
function TableLane(props: Shared & { run: RunView }) {
  const { run, row, order, seats, rules, course, you } = props;
  const crew = crewOf(order.filter(({ side }) => side === run.side));
  const mine = crew.some(({ seat }) => seat === you);
  const number = crew[0]?.terms.team;
  const { name, color } = number ? teamOf(number) : { name: t("Together"), color: "green" };
  const at = course.at(run);
  return (
    <Row row={row} class={classes("team table-lane", { you: mine })} data-color={color}>
      <Runner {...props} mine={mine}>
        <b>{name}</b>
        {mine && !!number && <span class="unseen">, {t("your team")}</span>}
      </Runner>
      <Score run={run} rules={rules} />
      <Rail at={at} stride={course.stride(run)}>
        <Mover at={at}>
          <span class="crew" style={{ "--at": at }}>
            {crew.map(({ seat }) => (
              <Avatar key={seat} of={seats.get(seat)?.avatar} name={seats.get(seat)?.name} />
            ))}
          </span>
        </Mover>
      </Rail>
    </Row>
  );
}

/** The bar is the team's mean progress. The figure is what decides: its points as things stand. */
function TeamLane(props: Shared & { side: Team }) {
  const { side, row, order, seats, course, you } = props;
  const { name, color } = teamOf(side.team);
  const teamIn = (run: RunView) => (isSeen(run) ? run : seats.get(run.seat))?.terms.team;
  const runs = attending(order).filter((run) => teamIn(run) === side.team);
  const mine = runs.some(({ seat }) => seat === you);
  const points = side.points === undefined ? null : side.points / 10;
  const way = runs.reduce((sum, run) => sum + course.at(run) / runs.length, 0);
  return (
    <Row row={row} class={classes("team", { you: mine })} data-color={color}>
      <span class="runner bare hstack">
        <b>{name}</b>
        {mine && <span class="unseen">, {t("your team")}</span>}
      </span>
      <span class="score" aria-hidden="true">
        {points !== null && decimal(points, 1)}
      </span>
      <span class="unseen">{points !== null && pointsOf(points)}</span>
      {order.every(isSeen) ? (
        <Rail at={way}>
          <Herd {...props} runs={runs} />
        </Rail>
      ) : (
        <Throng {...props} runs={runs} />
      )}
    </Row>
  );
}

/** Animals whose progress is private. They stand in a row by seat, which tells no place. */
const Throng = ({ runs, seats, crowd }: Shared & { runs: readonly RunView[] }) => (
  <span class="unplaced" aria-hidden="true">
    {runs
      .map(({ seat }) => seat)
      .filter((seat) => seats.has(seat))
      .sort((a, b) => a - b)
      .slice(0, crowd)
      .map((seat) => (
        <span key={seat}>
          <Avatar of={seats.get(seat)?.avatar} />
        </span>
      ))}
  </span>
);

/** Animals that share a lane. They are picked by seat, so that the same ones stay in view. */
function Herd({ runs, seats, course, crowd, you }: Shared & { runs: readonly RunView[] }) {
  const turn = ({ seat }: RunView) => (seat === you ? 0 : seat);
  const drawn = [...runs].sort((a, b) => turn(a) - turn(b)).slice(0, crowd);
  const spots = huddle(drawn.map(course.at));
  return drawn.map((run, index) => {
    const seat = seats.get(run.seat);
    return (
      <Mover key={run.seat} at={0} {...spots[index]} mine={run.seat === you}>
        <Avatar of={seat?.avatar} name={seat?.name} />
      </Mover>
    );
  });
}
