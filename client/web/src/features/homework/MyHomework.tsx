// A pupil's own homework, with what is due first.

import { currentRoom } from "../../net/currentRoom";
import { returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { classes } from "../../ui/classes";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { useOwnHomework } from "./Due";
import { dueOn, State, taskName } from "./words";

export function MyHomework() {
  const { answer, error } = useOwnHomework();
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={t("Homework")} />;
  const { assignments } = answer;
  const first = assignments.find(({ work }) => !work.done_at);
  const back = currentRoom.value ? (
    <button type="button" onClick={returnToRoom}>
      {t("Back to room")}
    </button>
  ) : (
    <a class="button" href={pathTo("home")}>
      {t("Home")}
    </a>
  );
  return (
    <Screen kind="page" title={t("Homework")} footer={back}>
      {assignments.length === 0 && <p class="panel">{t("You have no homework.")}</p>}
      <ul class="vstack">
        {assignments.map((each) => {
          const { id, task, due, work } = each;
          const isFresh = work.state !== "begun" && !work.time;
          return (
            <li key={id} class="panel own-assignment hstack">
              <div class="grows">
                <b id={`task-${id}`}>{taskName(task)}</b>
                <small class="muted">
                  {dueOn(due)} {!work.done_at && work.state === "late" && <State work={work} />}
                </small>
              </div>
              {work.done_at ? (
                <State work={work} />
              ) : (
                <a
                  class={classes("button", { primary: each === first })}
                  href={pathTo("assignment", String(id))}
                  aria-describedby={`task-${id}`}
                >
                  {isFresh ? t("Begin") : t("Go on")}
                </a>
              )}
            </li>
          );
        })}
      </ul>
    </Screen>
  );
}
