// The review of a finished race: its chart, lead changes, slowest find and tables.

import { sameCards } from "../../engine/cards";
import { useRoomStore, useSession } from "../../net/context";
import { bySeat, castOf, fieldOf, isSeen } from "../../net/roomStore";
import { clockTime, dotted } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { listOf, seconds } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import type { Find, Replay, TableReview } from "../../protocol.gen";
import { showError } from "../../ui/toast";
import { CardRow } from "../cards/Face";
import { asSides } from "../track/sides";
import { Chart, chartTitle } from "./Chart";
import { type Cast, Name } from "./Name";
import { lengthOf } from "./outcome";
import { attending, leadChanges } from "./standings";
import "./Review.css";

const LEADS_LISTED = 4;
const FINDERS_LISTED = 4;

/** In a room, `seats` are the room's, so that a name that is reset leaves the review at once. */
export function Review({ replay, seats: people }: { replay: Replay } & Partial<Cast>) {
  const field = attending(fieldOf(replay.race, bySeat(replay.runs)));
  const { runs, seats, you } = asSides(field, people ?? castOf(replay.seats), replay.you);
  const hasAllFinds = runs.every(({ misses }) => misses !== null);
  const tables = replay.tables
    .map((table, index) => ({ table, number: index + 1 }))
    .filter(({ table }) => hasAllFinds || table.finds.length);
  const starter = replay.race.rules.mode === "starter";
  const slowest = replay.tracks.find(({ seat }) => seat === you)?.slowest;
  const changes = leadChanges(runs).slice(1);
  const leads = changes.slice(-LEADS_LISTED).map(({ seat, time }) =>
    rich("{name} at {time}", {
      name: <Name seat={seat} seats={seats} you={you} />,
      time: clockTime(time, 0),
    }),
  );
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
        {runs.length > 1 && runs.every(isSeen) && (
          <p class="muted">
            {changes.length
              ? rich("{count, plural, one{# lead change} other{# lead changes}}: {leads}", {
                  count: changes.length,
                  leads: listOf(changes.length > LEADS_LISTED ? ["…", ...leads] : leads, "narrow"),
                })
              : t("The lead never changed.")}
          </p>
        )}
      </section>
      {slowest && (
        <section class="panel">
          <h3>{dotted(t("Your slowest find"), seconds(slowest.took))}</h3>
          <CardRow cards={slowest.cards} starter={starter} />
        </section>
      )}
      {tables.length > 0 && (
        <section class="panel">
          <h3>{t("Table by table")}</h3>
          {tables.map(({ table, number }) => (
            <TableSummary
              key={number}
              table={table}
              number={number}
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
    const items = listed.map(({ seat, took }) => (
      <span key={seat}>
        <Name seat={seat} seats={seats} you={you} /> {seconds(took)}
      </span>
    ));
    const count = all.length - listed.length;
    return count ? listOf([...items, t("{count} more", { count })]) : listOf(items, "narrow");
  };
  return (
    <details class="table-look" open={number === 1}>
      <summary>
        <b>{t("Table {number}", { number })}</b>
        {fastest ? (
          <span>
            <Name seat={fastest.seat} seats={seats} you={you} /> · {seconds(fastest.took)}
          </span>
        ) : (
          <span>{t("Not solved")}</span>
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
          <p class="muted">{t("Nobody saw this one.")}</p>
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
        <p class="muted">{t("This set was there:")}</p>
        <CardRow cards={cards} starter={race.value?.rules.mode === "starter"} />
      </div>
    )
  );
}

export function ChallengeButton({ replay }: { replay: Replay }) {
  const { ask } = useSession();
  const make = () =>
    ask({ type: "make_challenge", replay: replay.race.replay ?? "" }).then(
      ({ id }) => navigate(pathTo("challenge", id)),
      showError,
    );
  return (
    replay.can_challenge && (
      <button type="button" onClick={make}>
        {t("Challenge a friend")}
      </button>
    )
  );
}
