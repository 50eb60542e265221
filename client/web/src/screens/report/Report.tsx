// A match's report: the podium, each racer's figures, the hardest table and the replays.

import { useState } from "preact/hooks";
import { count, rulesName } from "../../lib/format";
import { pathTo } from "../../lib/routes";
import { Awards } from "../../match/Awards";
import { Champion } from "../../match/Champion";
import { pointsOf } from "../../match/order";
import { Podium } from "../../match/Podium";
import { bySeat } from "../../net/roomStore";
import type { Report as Answer, TeamStanding } from "../../protocol.gen";
import { DownloadCsv, dateAndTime } from "../../review/reports";
import { TeamName } from "../../review/TeamName";
import { useRoomStore, useSession } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { keptSeat, returnToRoom } from "../../state/navigation";
import { isLarge } from "../../track/field";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Toggle } from "../../ui/fields";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { showError } from "../../ui/toast";
import { OwnFigures, Racers } from "./Racers";
import { Stumper } from "./Stumper";

const TITLE = "Match report";

export function Report({ id }: { id: string }) {
  // It keeps up with the match for as long as this tab is in its room.
  const live = useRoomStore().match.value;
  const [retries, setRetries] = useState(0);
  const refresh = `${live?.played} ${live?.over} ${retries}`;
  const { answer, error } = useQuery({ type: "get_report", id }, { refresh });
  if (error) {
    const retry = error.code === "not_found" ? undefined : () => setRetries(retries + 1);
    return <ErrorScreen error={error} onRetry={retry} />;
  }
  return answer ? <Page report={answer} /> : <Loading title={TITLE} />;
}

function Page({ report }: { report: Answer }) {
  const { match, racers, rounds, stumper, hosted, shared, entered } = report;
  const id = match.id ?? "";
  const seesAll = hosted || shared;
  const rules = rounds.find(({ round }) => round === stumper?.round)?.rules;
  const footer = racers.length > 0 && (
    <>
      <button type="button" onClick={() => print()}>
        Print
      </button>
      <DownloadCsv id={id} primary />
    </>
  );
  return (
    <Screen kind="page" title={TITLE} corner={<WayBack />} footer={footer}>
      <div class="report">
        {(!seesAll || (!hosted && isLarge(entered))) && <OwnFigures report={report} />}
        <Outcome report={report} />
        {stumper && <Stumper table={stumper} starter={rules?.mode === "starter"} />}
        {seesAll && <Racers report={report} />}
        <Rounds report={report} />
        {hosted && <Sharing id={id} shared={shared} />}
      </div>
    </Screen>
  );
}

const WayBack = () =>
  !!keptSeat.get() && (
    <button type="button" class="quiet" onClick={returnToRoom}>
      Back to room
    </button>
  );

function Outcome({ report }: { report: Answer }) {
  const { match, rounds, entered } = report;
  // Nobody is called "You", which would name nobody on a printed page.
  const cast = { match, seats: bySeat(report.seats) };
  const when = dateAndTime(rounds[0]?.started_at ?? 0);
  return (
    <section class="panel report-outcome" aria-label="Outcome">
      <div>
        <h2>
          {match.over ? <Champion {...cast} /> : `The score after ${count(match.played, "round")}`}
        </h2>
        <p class="muted">
          {when} · {count(match.played, "round")} · {count(entered, "racer")}
        </p>
      </div>
      <Podium {...cast} />
      {match.teams.length > 3 && <Teams teams={match.teams.slice(3)} />}
      <Awards {...cast} />
      {!report.racers.length && <p class="muted">The host has not shared the racers' figures.</p>}
    </section>
  );
}

/** Those for which the podium has no step. */
const Teams = ({ teams }: { teams: readonly TeamStanding[] }) =>
  teams.map((standing) => (
    <p key={standing.team} class="muted">
      <TeamName team={standing.team} /> {count(pointsOf(standing), "point")}
    </p>
  ));

const Rounds = ({ report: { rounds, match } }: { report: Answer }) => (
  <section class="panel people report-rounds" aria-label="Rounds">
    <h2 class="muted">Rounds</h2>
    <ul>
      {rounds.map(({ round, rules, racers, sets, replay }) => (
        <li key={round}>
          <span class="grows">
            <b>Round {round}</b>
            <small class="muted">
              {rulesName(rules)} · {count(racers, "racer")} · {count(sets, "set")}
            </small>
          </span>
          {replay && (
            <a href={pathTo("replay", replay)} aria-label={`Replay of round ${round}`}>
              Replay
            </a>
          )}
        </li>
      ))}
    </ul>
    {rounds.length < match.played && (
      <p class="notice">
        Sets, misses, hints and pace are from these {rounds.length} rounds. Places and points are
        from all {match.played}.
      </p>
    )}
  </section>
);

function Sharing({ id, shared }: { id: string; shared: boolean }) {
  const { query } = useSession();
  const publicUrl = usePublicUrl();
  const [isOn, setOn] = useState(shared);
  const change = (wanted: boolean) => {
    setOn(wanted);
    query({ type: "share_report", id, shared: wanted }).catch((error) => {
      setOn(!wanted);
      showError(error);
    });
  };
  return (
    <section class="panel stack report-sharing" aria-label="Sharing">
      <Toggle label="Share everyone's figures" checked={isOn} onChange={change} />
      <p class="muted" role="status">
        {isOn
          ? "Anyone with the link sees all of this page and its replays."
          : "Others who open the link see the podium, and their own figures if they raced."}
      </p>
      <button type="button" onClick={() => share(publicUrl(pathTo("report", id)))}>
        Copy link
      </button>
    </section>
  );
}
