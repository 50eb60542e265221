// Pupils by weeks: each one's pace in one kind of round, as figures and as a line.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { decimal } from "../../platform/i18n/words";
import type { Progress, PupilProgress } from "../../protocol.gen";
import { Choice } from "../../ui/fields";
import { Scrolling } from "../../ui/Scrolling";
import { PupilName } from "./Findings";
import { kindName } from "./words";

/** As many weeks as fit across a sheet of paper. */
const TERM = 13;

type Paces = readonly (number | null)[];

export function Weeks({ progress: { weeks, kinds, pupils } }: { progress: Progress }) {
  const [chosen, setChosen] = useState(0);
  const [terms, setTerms] = useState(1);
  const kind = kinds[chosen] && kindName(kinds[chosen]);
  const pacesOf = ({ paces }: PupilProgress) =>
    paces.find((each) => kindName(each.kind) === kind)?.paces ?? [];
  const ends = Array.from({ length: terms }, (_, term) => weeks.length - term * TERM);
  return (
    <section class="panel stack pupil-table" aria-label={t("Pupils by week")}>
      <h2>{t("Pupils by week")}</h2>
      {kinds.length > 0 && (
        <Choice
          label={t("Rounds")}
          value={chosen}
          onChange={setChosen}
          options={kinds.map((each, value) => ({ value, label: kindName(each) }))}
        />
      )}
      <p class="muted">
        {t("Seconds a set, with the week's rounds of all kinds in brackets. A dash is no play.")}
      </p>
      {ends.map((end) => (
        <Term key={end} {...{ weeks, pupils, pacesOf, end }} />
      ))}
      {terms * TERM < weeks.length && (
        <button type="button" class="quiet" onClick={() => setTerms(terms + 1)}>
          {t("Show earlier weeks")}
        </button>
      )}
    </section>
  );
}

interface TermProps extends Pick<Progress, "weeks" | "pupils"> {
  pacesOf(pupil: PupilProgress): Paces;
  end: number;
}

function Term({ weeks, pupils, pacesOf, end }: TermProps) {
  const inTerm = <T,>(all: readonly T[]) => all.slice(Math.max(end - TERM, 0), end);
  const table = useRef<HTMLTableElement>(null);
  // Where not all fit, the latest weeks matter most.
  useLayoutEffect(() => {
    table.current?.parentElement?.scrollTo({ left: document.dir === "rtl" ? -1e4 : 1e4 });
  }, []);
  return (
    <Scrolling label={t("From {day}", { day: dayName(inTerm(weeks)[0] ?? "") })}>
      <table ref={table}>
        <thead>
          <tr>
            <th scope="col">{t("Name")}</th>
            {inTerm(weeks).map((monday) => (
              <th key={monday} scope="col">
                {dayName(monday, { day: "numeric", month: "short" })}
              </th>
            ))}
            <th scope="col">{t("Trend")}</th>
          </tr>
        </thead>
        <tbody>
          {pupils.map((pupil) => {
            const paces = inTerm(pacesOf(pupil));
            return (
              <tr key={pupil.id}>
                <th scope="row">
                  <PupilName pupil={pupil} />
                </th>
                {inTerm(pupil.rounds).map((rounds, week) => (
                  <td key={week}>
                    {paces[week] ? decimal(paces[week] / 1000, paces[week] < 9950 ? 1 : 0) : ""}
                    <small class="muted">{rounds ? ` (${rounds})` : "–"}</small>
                  </td>
                ))}
                <td>
                  <Sparkline paces={paces} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scrolling>
  );
}

/** From zero, so that a wobble looks like one. The figures beside it say the same. */
function Sparkline({ paces }: { paces: Paces }) {
  const slowest = Math.max(...paces.map(Number));
  const first = paces.findIndex(Boolean);
  const points = paces.flatMap((pace, week) =>
    pace
      ? `${1 + (58 * (week - first)) / (paces.length - 1 - first)},${19 - (18 * pace) / slowest}`
      : [],
  );
  return (
    points.length > 1 && (
      <svg class="sparkline" viewBox="0 0 60 20" aria-hidden="true">
        <polyline points={points.join(" ")} />
      </svg>
    )
  );
}
