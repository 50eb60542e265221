// My stats: totals, best times, the trend, slow kinds of set, history, and the data itself.

import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { heard } from "../../game/alone/heard";
import { heldRound } from "../../game/alone/held";
import { useStats } from "../../game/alone/stats";
import { Figures } from "../../game/review/Figures";
import { useClient, useSession } from "../../net/context";
import type { Session } from "../../net/session";
import { saveFile } from "../../platform/download";
import { clockTime, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { minutesOf } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { type Data, MODES, type TimedBest } from "../../protocol.gen";
import { Dialog } from "../../ui/Dialog";
import { OwnName } from "../../ui/OwnName";
import { Loading, Screen } from "../../ui/Screen";
import { showError } from "../../ui/toast";
import { Devices } from "../devices/Devices";
import { HostedMatches } from "../report/links";
import { History } from "./History";
import { OwnMisses } from "./OwnMisses";
import { Paces } from "./Paces";
import { Trend } from "./Trend";
import { Uncounted } from "./Uncounted";
import "./Stats.css";

export function Stats() {
  // A newly linked device changes all that this page shows.
  const [changes, setChanges] = useState(0);
  const refresh = () => setChanges(changes + 1);
  const stats = useStats(changes);
  const isOnline = useClient().connection.status.value !== "lost";
  if (isOnline && !heard.value) return <Loading title={t("My stats")} />;
  const { rounds, races, wins, streak } = stats;
  return (
    <Screen kind="wide" title={t("My stats")}>
      <div class="column">
        <Uncounted />
        <section class="panel results stack" aria-label={t("Totals")}>
          <Figures
            figures={{
              [t("Rounds")]: rounds,
              [t("Races")]: races,
              [t("Wins")]: wins,
              [t("Streak")]: streak,
            }}
          />
        </section>
        <section class="panel people">
          <h2 class="muted">{t("Best times")}</h2>
          {!stats.bests.length && (
            <p>{t("Finish a Full deck or a Puzzle without hints or pauses to set one.")}</p>
          )}
          <ul>
            {stats.bests.map(({ mode, time, replay }) => (
              <li key={mode}>
                <b class="grows">{MODES[mode].title()}</b>
                <b>{clockTime(time)}</b>
                <ReplayLink id={replay} />
              </li>
            ))}
          </ul>
        </section>
        <TimedBests bests={stats.timed_bests ?? []} />
        <Trend recent={stats.recent} />
        {stats.paces.length > 0 && <Paces paces={stats.paces} />}
        <OwnMisses stats={stats} />
      </div>
      <div class="column">
        <Fragment key={changes}>
          <Devices onLinked={refresh} />
          <HostedMatches />
          <History />
          <OwnData />
        </Fragment>
      </div>
    </Screen>
  );
}

/** A round has none until the server has counted it. */
const ReplayLink = ({ id }: { id: string }) =>
  (!heldRound(id) || heldRound(id)?.counted) && <a href={pathTo("replay", id)}>{t("Replay")}</a>;

const TimedBests = ({ bests }: { bests: readonly TimedBest[] }) => (
  <section class="panel people" aria-label={t("Bests against the clock")}>
    <h2 class="muted">{t("Bests against the clock")}</h2>
    {!bests.length && (
      <p>{t("Play against the clock without hints or pauses to set one for each length.")}</p>
    )}
    <ul>
      {bests.map(({ mode, seconds, sets, replay }) => (
        <li key={replay}>
          <b class="grows">
            {MODES[mode].title()} · {minutesOf(seconds)}
          </b>
          <b>{setsOf(sets)}</b>
          <ReplayLink id={replay} />
        </li>
      ))}
    </ul>
  </section>
);

function OwnData() {
  const { ask } = useSession();
  const { connection } = useClient();
  const [asking, setAsking] = useState(false);
  const erase = async () => {
    setAsking(false);
    await ask({ type: "erase_me" });
    connection.end(0); // A server that had nothing of this player sends no `erased`.
  };
  return (
    <section class="panel stack">
      <h2 class="muted">{t("My data")}</h2>
      <OwnName />
      <p class="muted">
        {t("There is no account. The server knows you by a secret that this browser keeps.")}
      </p>
      <div class="row wraps">
        <button type="button" onClick={() => download(ask).catch(showError)}>
          {t("Download my data")}
        </button>
        <button type="button" onClick={() => setAsking(true)}>
          {t("Delete my data")}
        </button>
      </div>
      {asking && (
        <Dialog title={t("Delete your data?")} onClose={() => setAsking(false)}>
          <div class="stack">
            <p>
              {t(
                "Your history, best times, streak and solo replays go for good, on every device. Races with other people stay, with your name removed.",
              )}
            </p>
            <button type="button" class="danger" onClick={() => erase().catch(showError)}>
              {t("Delete for good")}
            </button>
          </div>
        </Dialog>
      )}
    </section>
  );
}

async function download(ask: Session["ask"]) {
  const pages: string[] = [];
  let offset: number | null = 0;
  while (offset !== null) {
    const page: Data = await ask({ type: "get_data", offset });
    pages.push(page.text);
    offset = page.next;
  }
  saveFile("attribute-match-my-data.jsonl", "application/x-ndjson", pages);
}
