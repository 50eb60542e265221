// A drill on one feature or one kind of set. After a kind come the tables that lately stalled me.

import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { ifSoon } from "../../net/ifSoon";
import type { Session } from "../../net/session";
import { t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { lastMode } from "../../platform/storage/prefs";
import { FEATURE_IDS, FORMATS, type Task } from "../../protocol.gen";
import { ErrorScreen, NotFound } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { Dots, Praise } from "./Course";
import { Exercise } from "./Exercise";
import { type Lesson, stalls } from "./lessons";
import { useCourse } from "./useCourse";

const ROUNDS_SEARCHED = 5;

interface Plan {
  drill: Task;
  tables: readonly Lesson[];
}

/** The player's past rounds are on the server. Without it there are no tables. */
async function planFor(kind: string, ask: Session["ask"]): Promise<Plan> {
  const history = await ifSoon(ask({ type: "get_history" })).catch(() => {});
  const rounds = history?.rounds ?? [];
  const played = history ? rounds.map(({ rules }) => rules.mode) : [lastMode.value];
  const mode = played.every((each) => each === "starter") ? "starter" : "full";
  const feature = FEATURE_IDS.find((each) => each === kind);
  if (feature) return { drill: { kind: "drill", feature, mode }, tables: [] };
  // On a shared table a wait may be a rival's doing.
  const own = rounds.filter(({ rules }) => !FORMATS[rules.format].shared).slice(0, ROUNDS_SEARCHED);
  const replays = await Promise.all(
    own.map(({ replay }) => ask({ type: "get_replay", id: replay })),
  ).catch(() => []);
  return { drill: { kind: "drill", differences: Number(kind), mode }, tables: stalls(replays) };
}

export function Practise({ kind }: { kind: string }) {
  const { ask } = useSession();
  const [plan, setPlan] = useState<Plan | null>(null);
  const isKind = [...FEATURE_IDS, ..."1234"].includes(kind);
  useEffect(() => void (isKind && planFor(kind, ask).then(setPlan)), []);
  if (!isKind) return <NotFound />;
  return plan ? <Drill {...plan} /> : <Loading title={t("Practise")} local />;
}

function Drill({ drill, tables }: Plan) {
  const { question, lesson, last, error, ask, onTry, onSolved } = useCourse({ drill });
  // The history entry keeps the place among the tables.
  const [afterwards, setAfterwards] = useState(remembered().lesson);
  const goTo = (table?: number) => {
    remember({ lesson: table });
    setAfterwards(table);
  };
  useEffect(() => goTo(question && !lesson ? (afterwards ?? 0) : afterwards), [question]);
  if (error) return <ErrorScreen error={error} onRetry={() => ask()} />;
  if (!question) return <Loading title={t("Practise")} local />;

  const asks = lesson && afterwards === undefined;
  const tablesDone = Math.min(afterwards ?? 0, tables.length);
  const table = tables[tablesDone];
  const done = asks ? question.solved : question.length + tablesDone;
  const again = () => {
    goTo(undefined);
    ask();
  };
  const footer = (
    <>
      <a class="button" href={pathTo("stats")}>
        {t("My stats")}
      </a>
      {!asks && !table && (
        <button type="button" class="primary" onClick={again}>
          {t("Practise again")}
        </button>
      )}
    </>
  );
  const dots = <Dots done={done} lessons={question.length + tables.length} />;
  return (
    <Screen kind="course" title={t("Practise")} corner={dots} footer={footer}>
      {asks ? (
        <Exercise key={lesson.id} lesson={lesson} onTry={onTry} onSolved={onSolved} />
      ) : table ? (
        <Exercise key={table.id} lesson={table} onSolved={() => goTo(tablesDone + 1)} />
      ) : (
        <Praise headline={t("Well practised!")} last={tables.at(-1) ?? last} />
      )}
    </Screen>
  );
}
