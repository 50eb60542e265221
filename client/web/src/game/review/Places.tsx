// The table of places of a race that is over, with what broke a tie. A large room's lower half is
// left out, but for the reader's own figures.

import { useState } from "preact/hooks";
import { isSeen } from "../../net/roomStore";
import { clockTime } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { andMore } from "../../platform/i18n/words";
import type { Rules, RunView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { isLarge, mayShowPlace } from "../track/lanes";
import { type Cast, Name } from "./Name";
import { hasScored, tieBreak } from "./outcome";
import { attending } from "./standings";
import { TeamName } from "./TeamName";
import "./Places.css";

const LEADERS = 10;
const PODIUM = 3;

interface Props extends Cast {
  order: readonly RunView[];
  rules: Rules;
}

export function Places({ order, rules, seats, you }: Props) {
  const [showAll, setShowAll] = useState(false);
  const racers = attending(order).length;
  const isPlaced = ({ place, sets }: RunView) =>
    mayShowPlace(sets ? (place ?? racers) : racers, racers);
  const placed = (isLarge(order.length) ? attending(order) : order).filter(isSeen).filter(isPlaced);
  const leaders = showAll ? placed : placed.slice(0, LEADERS);
  const listed = order.filter((run) => leaders.includes(run) || run.seat === you);
  const unlisted = racers - attending(listed).length;
  const hinted = listed.some(({ hints }) => hints);
  const missed = listed.some(({ misses }) => misses !== null);
  const columns = [
    t("Sets"),
    rules.seconds ? t("Last set") : t("Time"),
    ...(hinted ? [t("Hints")] : []),
    ...(missed ? [t("Misses")] : []),
  ];
  const decided = order.some(hasScored);
  if (!listed.length) return <p>{t("Nobody found a set")}</p>;
  return (
    <>
      <table class="places">
        <thead>
          <tr>
            <th scope="col">
              <span class="unseen">{t("Place")}</span>
            </th>
            <th scope="col">
              <span class="unseen">{t("Racer")}</span>
            </th>
            {columns.map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listed.map((run) => (
            <tr key={run.seat} class={run.seat === you ? "you" : undefined}>
              <td>{(decided && !run.removed && isPlaced(run) && run.place) || "–"}</td>
              <th scope="row">
                <Racer run={run} seats={seats} />
              </th>
              <td>{run.terms.target ? `${run.sets}/${run.terms.target}` : run.sets}</td>
              <td>{timeOf(run, rules)}</td>
              {hinted && <td>{run.hints ?? "–"}</td>}
              {missed && <td>{run.misses ?? "–"}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {leaders.length < placed.length ? (
        <button type="button" class="quiet" onClick={() => setShowAll(true)}>
          {t("Show the first {count}", { count: placed.length })}
        </button>
      ) : (
        unlisted > 0 && <p class="muted">{andMore(unlisted)}</p>
      )}
      {decided && <TieBreaks order={placed} seats={seats} you={you} />}
    </>
  );
}

const Racer = ({ run: { seat, terms }, seats }: Cast & { run: RunView }) => (
  <span class="racer hstack">
    <Avatar of={seats.get(seat)?.avatar} />
    <span>
      <Name seat={seat} seats={seats} labelled />
      {!!terms.team && (
        <small>
          <TeamName team={terms.team} />
        </small>
      )}
      {!!terms.start && (
        <small class="tag">{t("from {time}", { time: clockTime(terms.start, 0) })}</small>
      )}
    </span>
  </span>
);

function timeOf(run: RunView, rules: Rules): string {
  if (run.removed) return t("removed");
  if (run.absent) return t("absent");
  if (run.status === "gave_up") return t("gave up");
  const time = (rules.seconds ? run.times.at(-1) : run.time) ?? null;
  return time === null ? "–" : clockTime(time);
}

/** Those that decided a top place or the reader's own place. */
export function TieBreaks({ order, seats, you }: Omit<Props, "rules">) {
  const lines = order.flatMap((ahead, index) => {
    const behind = order[index + 1];
    // Private runs may lie between the two.
    const matters =
      behind?.place === index + 2 && (index < PODIUM || ahead.seat === you || behind.seat === you);
    const why = matters && tieBreak(ahead, behind);
    if (!why) return [];
    return (
      <p key={ahead.seat} class="muted">
        {rich("{ahead} is ahead of {behind} for {reason}.", {
          ahead: <Name seat={ahead.seat} seats={seats} />,
          behind: <Name seat={behind.seat} seats={seats} />,
          reason: why,
        })}
      </p>
    );
  });
  return <>{lines}</>;
}
