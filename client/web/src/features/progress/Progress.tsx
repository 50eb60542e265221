// A class's progress, for its teachers. It names who is slow, so no other screen leads here by itself.

import { useState } from "preact/hooks";
import { useQuery } from "../../net/hooks";
import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { WithGroup } from "../group/WithGroup";
import { DownloadCsv, DownloadExcel } from "../report/links";
import { ClassMisses } from "./ClassMisses";
import { Findings } from "./Findings";
import { Weeks } from "./Weeks";

/** `id` is that of the class's page. */
export function Progress({ id }: { id: string }) {
  return (
    <WithGroup id={id} title={t("Progress")}>
      {(room) => <Loaded id={room.id} code={room.code} />}
    </WithGroup>
  );
}

function Loaded({ id, code }: { id: string; code: string }) {
  const [refresh, setRefresh] = useState(0);
  const { answer: progress, error } = useQuery({ type: "get_progress", code }, { refresh });
  if (error) {
    const retry =
      error.code === "not_host" || error.code === "not_found"
        ? undefined
        : () => setRefresh(refresh + 1);
    return <ErrorScreen error={error} onRetry={retry} />;
  }
  if (!progress) return <Loading title={t("Progress")} />;
  const hasPlayed = progress.weeks.length > 0;
  const back = (
    <a class="button quiet" href={pathTo("kept", id)}>
      {t("Back to class")}
    </a>
  );
  const footer = hasPlayed && (
    <>
      <button type="button" onClick={() => print()}>
        {t("Print")}
      </button>
      <DownloadCsv code={code} />
      <DownloadExcel code={code} />
    </>
  );
  return (
    <Screen kind="page" title={dotted(t("Progress"), progress.title)} corner={back} footer={footer}>
      {hasPlayed ? (
        <div class="progress printable">
          <Findings progress={progress} code={code} />
          <Weeks progress={progress} />
          <ClassMisses pupils={progress.pupils} />
        </div>
      ) : (
        <p class="panel">{t("Progress shows here once a pupil has played a round.")}</p>
      )}
    </Screen>
  );
}
