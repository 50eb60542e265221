// My stats: totals, best times, the trend, slow kinds of set, history, and the data itself.

import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { CardRow } from "../../cards/Face";
import { saveFile } from "../../lib/download";
import { clockTime, count, dayName, placeOf, rulesName, seconds } from "../../lib/format";
import { forgetRounds } from "../../lib/rounds";
import { pathTo } from "../../lib/routes";
import type { Session } from "../../net/session";
import { type Data, MODES, type Pace, type Round, type TimedBest } from "../../protocol.gen";
import { Figures } from "../../review/Figures";
import { dateAndTime, HostedMatches } from "../../review/reports";
import { useClient, useSession } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { mayShowPlace } from "../../track/field";
import { Dialog } from "../../ui/Dialog";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Pager } from "../../ui/fields";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { showError, showToast } from "../../ui/toast";
import { Trend } from "./Trend";

// A set with one, two, three and four features different.
const EXAMPLES = [
  [0, 1, 2],
  [9, 13, 17],
  [0, 13, 26],
  [0, 40, 80],
];

export function Stats() {
  const [erasures, setErasures] = useState(0);
  const { answer: stats, error } = useQuery({ type: "get_stats" }, { refresh: erasures });
  if (error) return <ErrorScreen error={error} />;
  if (!stats) return <Loading title="My stats" />;
  const { rounds, races, wins, streak } = stats;
  return (
    <Screen kind="wide" title="My stats">
      <div class="column">
        <section class="panel results" aria-label="Totals">
          <Figures figures={{ Rounds: rounds, Races: races, Wins: wins, Streak: streak }} />
        </section>
        <section class="panel people">
          <h2 class="muted">Best times</h2>
          {!stats.bests.length && <p>Finish a Full deck or a Puzzle without hints to set one.</p>}
          <ul>
            {stats.bests.map(({ mode, time, replay }) => (
              <li key={mode}>
                <b class="grows">{MODES[mode].title}</b>
                <b>{clockTime(time)}</b>
                <a href={pathTo("replay", replay)}>Replay</a>
              </li>
            ))}
          </ul>
        </section>
        <TimedBests bests={stats.timed_bests ?? []} />
        <Trend recent={stats.recent} />
        {stats.paces.length > 0 && <Paces paces={stats.paces} />}
      </div>
      <div class="column">
        <Fragment key={erasures}>
          <HostedMatches />
          <History />
          <OwnData onErased={() => setErasures(erasures + 1)} />
        </Fragment>
      </div>
    </Screen>
  );
}

const TimedBests = ({ bests }: { bests: readonly TimedBest[] }) => (
  <section class="panel people" aria-label="Bests against the clock">
    <h2 class="muted">Bests against the clock</h2>
    {!bests.length && <p>Play against the clock without hints to set one for each length.</p>}
    <ul>
      {bests.map(({ mode, seconds, sets, replay }) => (
        <li key={replay}>
          <b class="grows">
            {MODES[mode].title} · {count(seconds / 60, "minute")}
          </b>
          <b>{count(sets, "set")}</b>
          <a href={pathTo("replay", replay)}>Replay</a>
        </li>
      ))}
    </ul>
  </section>
);

function Paces({ paces }: { paces: readonly Pace[] }) {
  const slowest = Math.max(...paces.map(({ mean }) => mean));
  return (
    <section class="panel paces">
      <h2 class="muted">Which sets take you longest</h2>
      {paces.map(({ differences, sets, mean }) => (
        <div key={differences}>
          <span aria-hidden="true">
            <CardRow cards={EXAMPLES[differences - 1] ?? []} />
          </span>
          <div>
            <p>
              {count(differences, "feature")} different: <b>{seconds(mean)}</b>{" "}
              <small class="muted">({count(sets, "set")})</small>
            </p>
            <span class="bar">
              <i style={{ scale: `${mean / slowest} 1` }} />
            </span>
          </div>
        </div>
      ))}
    </section>
  );
}

function History() {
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

function OwnData({ onErased }: { onErased(): void }) {
  const { query } = useSession();
  const { isGuest, saveAvatar, saveName } = useClient().identity;
  const [asking, setAsking] = useState(false);
  const erase = async () => {
    setAsking(false);
    await query({ type: "erase_me" });
    saveName("");
    saveAvatar(null);
    forgetRounds();
    showToast("Your data has been deleted.");
    onErased();
  };
  return (
    <section class="panel stack">
      <h2 class="muted">My data</h2>
      {isGuest() ? (
        <p>This tab plays as a second player, who is forgotten when it closes.</p>
      ) : (
        <OwnName />
      )}
      <p class="muted">
        There is no account. The server knows you by a secret that this browser keeps.
      </p>
      <div class="row wraps">
        <button type="button" onClick={() => download(query).catch(showError)}>
          Download my data
        </button>
        <button type="button" onClick={() => setAsking(true)}>
          Delete my data
        </button>
      </div>
      {asking && (
        <Dialog title="Delete your data?" onClose={() => setAsking(false)}>
          <div class="stack">
            <p>
              Your history, best times, streak and solo replays go for good. Races with other people
              stay, with your name removed.
            </p>
            <button type="button" class="danger" onClick={() => erase().catch(showError)}>
              Delete for good
            </button>
          </div>
        </Dialog>
      )}
    </section>
  );
}

async function download(query: Session["query"]) {
  const pages: string[] = [];
  let offset: number | null = 0;
  while (offset !== null) {
    const page: Data = await query({ type: "get_data", offset });
    pages.push(page.text);
    offset = page.next;
  }
  saveFile("attribute-match-my-data.jsonl", "application/x-ndjson", pages);
}
