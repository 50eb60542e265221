// A match's report: the podium, each racer's figures, the hardest table and the replays.

import { useState } from "preact/hooks";
import { CloseParts, openPart, Parts } from "../../game/review/Parts";
import { isLarge } from "../../game/track/lanes";
import { useRoomStore, useSession } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { castOf } from "../../net/roomStore";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { dateAndTime, entrantsOf, racersOf, roundsOf, rulesName } from "../../platform/i18n/words";
import { remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import type { Report as Answer } from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Toggle } from "../../ui/fields";
import { Loading, Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { showError } from "../../ui/toast";
import { ReportRecovery } from "../devices/Recovery";
import { Awards } from "../match/Awards";
import { Champion } from "../match/Champion";
import { Podium } from "../match/Podium";
import { BackToRoom } from "../room/WayBack";
import { HardestTable } from "./HardestTable";
import { DownloadCsv, DownloadExcel } from "./links";
import { OwnFigures, Racers } from "./Racers";
import { useLatest } from "./useLatest";
import "./Report.css";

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
  return answer ? <Page report={answer} /> : <Loading title={t("Match report")} />;
}

function Page({ report }: { report: Answer }) {
  const { match, racers, rounds, stumper, hosted, shared, entered } = report;
  const id = match.id ?? "";
  const seesAll = hosted || shared;
  const rules = rounds.find(({ round }) => round === stumper?.round)?.rules;
  const replay = remembered().review?.replay ?? rounds.findLast((each) => each.replay)?.replay;
  const footer = racers.length > 0 && (
    <>
      <button type="button" onClick={() => print()}>
        {t("Print")}
      </button>
      <DownloadCsv id={id} />
      <DownloadExcel id={id} />
    </>
  );
  return (
    <Screen
      kind="page"
      title={t("Match report")}
      corner={
        <>
          <BackToRoom kind="quiet" />
          <CloseParts />
        </>
      }
      footer={footer}
    >
      <Parts shown="report" replay={replay} match={id} />
      <div class="report printable">
        {(!seesAll || (!hosted && isLarge(entered))) && <OwnFigures report={report} />}
        <Outcome report={report} />
        {hosted && <ReportRecovery />}
        {stumper && <HardestTable table={stumper} starter={rules?.mode === "starter"} />}
        {seesAll && <Racers report={report} />}
        <Rounds report={report} />
        {hosted && <Sharing id={id} shared={shared} />}
      </div>
    </Screen>
  );
}

function Outcome({ report }: { report: Answer }) {
  const { match, rounds, entered } = report;
  // Nobody is called "You", which would name nobody on a printed page.
  const cast = { match, seats: castOf(report.seats) };
  const when = dateAndTime(rounds[0]?.started_at ?? 0);
  return (
    <section class="panel report-outcome" aria-label={t("Outcome")}>
      <div>
        <h2>
          {match.over ? (
            <Champion {...cast} />
          ) : (
            t("The score after {rounds}", { rounds: roundsOf(match.played) })
          )}
        </h2>
        <p class="muted">
          {when} · {roundsOf(match.played)} · {racersOf(entered)}
        </p>
      </div>
      <Podium {...cast} />
      <Awards {...cast} />
      {!report.racers.length && (
        <p class="muted">{t("The host has not shared the racers' figures.")}</p>
      )}
    </section>
  );
}

function Rounds({ report: { rounds, match } }: { report: Answer }) {
  const [shown, more] = useLatest(rounds);
  return (
    <section class="panel people report-rounds" aria-label={t("Rounds")}>
      <h2 class="muted">{t("Rounds")}</h2>
      {more}
      <ul>
        {shown.map(({ round, rules, racers, sets, replay }) => (
          <li key={round}>
            <span class="grows">
              <b>{t("Round {round}", { round })}</b>
              <small class="muted">
                {rulesName(rules)} · {entrantsOf({ rules, racers })} · {setsOf(sets)}
              </small>
            </span>
            {replay && (
              <a
                href={pathTo("replay", replay)}
                aria-label={t("Replay of round {round}", { round })}
                onClick={(event) => {
                  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
                  event.preventDefault();
                  openPart("replay", { replay, match: match.id }, true);
                }}
              >
                {t("Replay")}
              </a>
            )}
          </li>
        ))}
      </ul>
      {rounds.length < match.played && (
        <p class="notice">
          {t(
            "Only the latest {shown} rounds are kept in detail. The totals are from all {played}.",
            { shown: rounds.length, played: match.played },
          )}
        </p>
      )}
    </section>
  );
}

function Sharing({ id, shared }: { id: string; shared: boolean }) {
  const { ask } = useSession();
  const publicUrl = usePublicUrl();
  const [isOn, setOn] = useState(shared);
  const change = (wanted: boolean) => {
    setOn(wanted);
    ask({ type: "share_report", id, shared: wanted }).catch((error) => {
      setOn(!wanted);
      showError(error);
    });
  };
  return (
    <section class="panel stack report-sharing" aria-label={t("Sharing")}>
      <Toggle label={t("Share everyone's figures")} checked={isOn} onChange={change} />
      <p class="muted" role="status">
        {isOn
          ? t("Anyone with the link sees all of this page and its replays.")
          : t("Others who open the link see the podium, and their own figures if they raced.")}
      </p>
      <button type="button" onClick={() => share(publicUrl(pathTo("report", id)))}>
        {t("Copy link")}
      </button>
    </section>
  );
}
