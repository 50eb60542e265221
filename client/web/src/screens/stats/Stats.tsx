// My stats: totals, best times, the trend, slow kinds of set, history, and the data itself.

import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { saveFile } from "../../lib/download";
import { clockTime, count } from "../../lib/format";
import { forgetRounds } from "../../lib/rounds";
import { pathTo } from "../../lib/routes";
import type { Session } from "../../net/session";
import { type Data, MODES, type TimedBest } from "../../protocol.gen";
import { Figures } from "../../review/Figures";
import { HostedMatches } from "../../review/reports";
import { useClient, useSession } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { Dialog } from "../../ui/Dialog";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { showError, showToast } from "../../ui/toast";
import { History } from "./History";
import { Paces } from "./Paces";
import { Trend } from "./Trend";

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
