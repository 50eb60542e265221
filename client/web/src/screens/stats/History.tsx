// My rounds, newest first.

import { useState } from "preact/hooks";
import { clockTime, count, dayName, placeOf, rulesName } from "../../lib/format";
import { pathTo } from "../../lib/routes";
import type { Round } from "../../protocol.gen";
import { dateAndTime } from "../../review/reports";
import { useQuery } from "../../state/hooks";
import { mayShowPlace } from "../../track/field";
import { Pager } from "../../ui/fields";

export function History() {
  const [offset, setOffset] = useState(0);
  const history = useQuery({ type: "get_history", offset }).answer;
  return (
    <section class="panel people" aria-label="History">
      <h2 class="muted">History</h2>
      {history?.total === 0 && (
        <p>
          Nothing yet. <a href={pathTo("home")}>Play a round</a> and it will show here.
        </p>
      )}
      <ul>
        {history?.rounds.map((round) => (
          <HistoryLine key={round.replay} round={round} />
        ))}
      </ul>
      <Pager offset={offset} total={history?.total ?? 0} onChange={setOffset} />
    </section>
  );
}

function HistoryLine({ round }: { round: Round }) {
  const quiet = round.kind !== "challenge" && !mayShowPlace(round.place, round.racers);
  return (
    <li>
      <span class="grows">
        <b>{round.day ? `Daily, ${dayName(round.day)}` : rulesName(round.rules)}</b>
        <small class="muted">
          {dateAndTime(round.started_at)} · {quiet ? count(round.racers, "racer") : placeOf(round)}
          {!!round.target && ` · target ${round.target}`}
        </small>
      </span>
      <span>{round.time === null ? count(round.sets, "set") : clockTime(round.time)}</span>
      <span class="links">
        <a href={pathTo("replay", round.replay)}>Replay</a>
        {round.match && <a href={pathTo("report", round.match)}>Report</a>}
      </span>
    </li>
  );
}
