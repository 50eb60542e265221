// The review of a finished race: its chart, lead changes, slowest find and tables.

import { Fragment } from "preact";
import { sameCards } from "../cards/card";
import { CardRow } from "../cards/Face";
import { clockTime, count, seconds } from "../lib/format";
import { navigate } from "../lib/router";
import { pathTo } from "../lib/routes";
import { bySeat } from "../net/roomStore";
import type { Find, Replay, TableReview } from "../protocol.gen";
import { useRoomStore, useSession } from "../state/context";
import { showError } from "../ui/toast";
import { Chart, chartTitle } from "./Chart";
import { type Cast, Name } from "./Name";
import { lengthOf } from "./outcome";
import { leadChanges } from "./standings";

const LEADS_LISTED = 4;
const FINDERS_LISTED = 4;

/** In a room, `seats` are the room's, so that a name that is reset leaves the review at once. */
export function Review({
  replay,
  seats = bySeat(replay.seats),
}: { replay: Replay } & Partial<Cast>) {
  const { runs, you, tables } = replay;
  const starter = replay.race.rules.mode === "starter";
  const slowest = replay.tracks.find(({ seat }) => seat === you)?.slowest;
  const changes = leadChanges(runs).slice(1);
  if (!runs.some((run) => run.sets)) return null;

  return (
    <>
      <section class="panel paper">
        <h3>{chartTitle(runs)}</h3>
        <Chart
          runs={runs}
          seats={seats}
          you={you}
          until={replay.race.rules.seconds ? lengthOf(replay.race) : undefined}
        />
        {runs.length > 1 && (
          <p class="muted">
            {changes.length
              ? `${count(changes.length, "lead change")}: `
              : "The lead never changed."}
            {changes.length > LEADS_LISTED && "… "}
            {changes.slice(-LEADS_LISTED).map((lead, index) => (
              <Fragment key={lead.time}>
                {index > 0 && ", "}
                <Name seat={lead.seat} seats={seats} you={you} /> at {clockTime(lead.time, 0)}
              </Fragment>
            ))}
          </p>
        )}
      </section>
      {slowest && (
        <section class="panel">
          <h3>Your slowest find · {seconds(slowest.took)}</h3>
          <CardRow cards={slowest.cards} starter={starter} />
        </section>
      )}
      {tables.length > 0 && (
        <section class="panel">
          <h3>Table by table</h3>
          {tables.map((table, index) => (
            <TableSummary
              key={index}
              table={table}
              number={index + 1}
              seats={seats}
              you={you}
              starter={starter}
            />
          ))}
        </section>
      )}
    </>
  );
}

interface TableSummaryProps extends Cast {
  table: TableReview;
  number: number;
  starter: boolean;
}

function TableSummary({ table, number, seats, you, starter }: TableSummaryProps) {
  const [fastest] = table.finds;
  const firsts = table.finds.filter(
    (find, index) => table.finds.findIndex((other) => sameCards(other.cards, find.cards)) === index,
  );
  const finders = ({ cards }: Find) => {
    const all = table.finds.filter((find) => sameCards(find.cards, cards));
    const listed = all.filter((find, index) => index < FINDERS_LISTED || find.seat === you);
    return (
      <>
        {listed.map((find, index) => (
          <Fragment key={find.seat}>
            {index > 0 && ", "}
            <Name seat={find.seat} seats={seats} you={you} /> {seconds(find.took)}
          </Fragment>
        ))}
        {all.length > listed.length && `, and ${all.length - listed.length} more`}
      </>
    );
  };
  return (
    <details class="table-look" open={number === 1}>
      <summary>
        <b>Table {number}</b>
        {fastest ? (
          <span>
            <Name seat={fastest.seat} seats={seats} you={you} /> · {seconds(fastest.took)}
          </span>
        ) : (
          <span>Not solved</span>
        )}
      </summary>
      {firsts.map((find) => (
        <div key={find.seat}>
          <CardRow cards={find.cards} starter={starter} />
          <p>{finders(find)}</p>
        </div>
      ))}
      {table.unseen.map((cards) => (
        <div key={cards.join()}>
          <CardRow cards={cards} starter={starter} />
          <p class="muted">Nobody saw this one.</p>
        </div>
      ))}
    </details>
  );
}

/** For a racer who stopped short: a set that was on their table. */
export function MissedSet() {
  const { myBoard, race } = useRoomStore();
  const cards = myBoard.value?.reveal ?? [];
  return (
    cards.length > 0 && (
      <div class="missed-set">
        <p class="muted">This set was there:</p>
        <CardRow cards={cards} starter={race.value?.rules.mode === "starter"} />
      </div>
    )
  );
}

export function ChallengeButton({ replay }: { replay: Replay }) {
  const { query } = useSession();
  const make = () =>
    query({ type: "make_challenge", replay: replay.race.replay ?? "" }).then(
      ({ id }) => navigate(pathTo("challenge", id)),
      showError,
    );
  return (
    replay.can_challenge && (
      <button type="button" onClick={make}>
        Challenge a friend
      </button>
    )
  );
}
