// A drill on one kind of set, and then the tables at which this player lately stalled.

import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../net/context";
import type { Session } from "../../net/session";
import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { remember } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { FORMATS } from "../../protocol.gen";
import { ErrorScreen, NotFound } from "../../ui/ErrorScreen";
import { Loading } from "../../ui/Screen";
import { Course } from "./Course";
import type { Lesson } from "./lessons";
import { drill, stalls } from "./lessons";

const ROUNDS_SEARCHED = 5;

async function lessonsFor(differences: number, query: Session["query"]): Promise<Lesson[]> {
  const { rounds } = await query({ type: "get_history" });
  // On a shared table a wait may be a rival's doing.
  const own = rounds.filter(({ rules }) => !FORMATS[rules.format].shared).slice(0, ROUNDS_SEARCHED);
  const replays = await Promise.all(
    own.map(({ replay }) => query({ type: "get_replay", id: replay })),
  );
  const starter = differences < 4 && rounds.every(({ rules }) => rules.mode === "starter");
  return [...drill(differences, starter, Math.random), ...stalls(replays)];
}

export function Practise({ kind }: { kind: string }) {
  const { query } = useSession();
  const [lessons, setLessons] = useState<Lesson[] | null>(null);
  const [error, setError] = useState<ApiError | null>(null);
  const isKind = /^[1-4]$/.test(kind);
  const begin = () => {
    setLessons(null);
    lessonsFor(Number(kind), query).then(setLessons, setError);
  };
  useEffect(() => void (isKind && begin()), []);
  const again = () => {
    remember({ lesson: 0 });
    begin();
  };
  if (!isKind) return <NotFound />;
  if (error) return <ErrorScreen error={error} />;
  if (!lessons) return <Loading title={t("Practise")} />;
  const stats = (
    <a class="button" href={pathTo("stats")}>
      {t("My stats")}
    </a>
  );
  return (
    <Course title={t("Practise")} lessons={lessons} skip={stats} headline={t("Well practised!")}>
      {stats}
      <button type="button" class="primary" onClick={again}>
        {t("Practise again")}
      </button>
    </Course>
  );
}
