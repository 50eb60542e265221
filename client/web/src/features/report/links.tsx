// What other screens offer of match reports: the spreadsheet, and a host's list of them.

import { useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { saveFile } from "../../platform/download";
import { t } from "../../platform/i18n/i18n";
import { dateAndTime, racersOf, roundsOf, rulesName } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { Pager } from "../../ui/fields";
import { showError } from "../../ui/toast";

const BYTE_ORDER_MARK = "\ufeff";
const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/** Where Excel writes a decimal point, and splits on semicolons all the same. */
const SEMICOLONS = /^ar\b|-(CH|LI)\b/i;

/** A match's report, or a class's progress. */
type Source = { id: string } | { code: string };

const fileName = (source: Source) => `attribute-match-${"id" in source ? source.id : "progress"}`;

export function DownloadCsv(source: Source) {
  const { ask } = useSession();
  const download = async () => {
    // Excel goes by the device's region, where a decimal comma means semicolons between cells.
    const decimal_comma = (0.5).toLocaleString().includes(",");
    const semicolons = SEMICOLONS.test(navigator.language);
    const { text } = await ask(
      "id" in source
        ? { type: "get_report_csv", ...source, decimal_comma, semicolons }
        : { type: "get_progress_csv", ...source, decimal_comma, semicolons },
    );
    saveFile(`${fileName(source)}.csv`, "text/csv;charset=utf-8", [BYTE_ORDER_MARK, text]);
  };
  return (
    <button type="button" onClick={() => download().catch(showError)}>
      {t("Download CSV")}
    </button>
  );
}

export function DownloadExcel(source: Source) {
  const { ask } = useSession();
  const download = async () => {
    const { file } = await ask(
      "id" in source
        ? { type: "get_report_xlsx", ...source }
        : { type: "get_progress_xlsx", ...source },
    );
    saveFile(`${fileName(source)}.xlsx`, XLSX, [file]);
  };
  return (
    <button type="button" class="primary" onClick={() => download().catch(showError)}>
      {t("Download Excel")}
    </button>
  );
}

export function HostedMatches() {
  const [offset, setOffset] = useState(0);
  const { answer } = useQuery({ type: "get_matches", offset });
  if (!answer?.total) return null;
  return (
    <section class="panel people" aria-label={t("Matches I hosted")}>
      <h2 class="muted">{t("Matches I hosted")}</h2>
      <ul>
        {answer.matches.map(({ id, started_at, rules, played, racers }) => (
          <li key={id}>
            <span class="grows">
              <b>
                {roundsOf(played)} · {racersOf(racers)}
              </b>
              <small class="muted">
                {dateAndTime(started_at)} · {rulesName(rules)}
              </small>
            </span>
            <a href={pathTo("report", id)}>{t("Report")}</a>
          </li>
        ))}
      </ul>
      <Pager offset={offset} total={answer.total} onChange={setOffset} />
    </section>
  );
}
