// One piece of homework, as a pupil does it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Play } from "../../game/play/Play";
import { TurnOver } from "../../game/play/TurnOver";
import { Hero } from "../../game/review/Hero";
import { tappedIn } from "../../net/classes";
import { useRoomStore, useSession } from "../../net/context";
import { useDelayedOff, useMembership } from "../../net/hooks";
import { randomId } from "../../net/identity";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import type { OwnAssignment } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { ErrorScreen, NotFound } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { useOwnHomework } from "./Due";
import { isRound, taskName } from "./words";

interface Props {
  id: string;
  /** Draws lessons or a drill. */
  questions(assignment: OwnAssignment): ComponentChildren;
}

export function DoHomework({ id, questions }: Props) {
  const { answer, error } = useOwnHomework();
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={t("Homework")} />;
  const found = answer.assignments.find((each) => String(each.id) === id);
  if (!found)
    return <NotFound reason={t("There is no such homework. It may have been deleted.")} />;
  if (found.work.done_at) return <Ended assignment={found} />;
  return isRound(found.task) ? <Round assignment={found} /> : questions(found);
}

function Round({ assignment }: { assignment: OwnAssignment }) {
  const { myRun, race } = useRoomStore();
  const { error, join } = useSession();
  const [round, setRound] = useState(randomId);
  const request = { type: "solo", round, homework: assignment.id, code: tappedIn.value } as const;
  const found = useMembership(request) ? race.value : null;
  const showsTable = useDelayedOff(found !== null && found.phase !== "over");
  if (error.value) return <ErrorScreen error={error.value} onRetry={() => join(request)} />;
  if (!found) return <Loading title={t("Homework")} />;
  if (!showsTable) {
    const retry = myRun.value?.status === "finished" ? undefined : () => setRound(randomId());
    return <Ended assignment={assignment} onRetry={retry} />;
  }
  return (
    <Play
      key={round}
      race={found}
      ready
      solo
      title={t("Homework")}
      lead={null}
      cover={({ status }) => <TurnOver status={status} />}
    />
  );
}

/** With `onRetry` it was given up, and is still to do. */
export function Ended({ assignment, onRetry }: { assignment: OwnAssignment; onRetry?(): void }) {
  const footer = (
    <>
      <ToMyHomework primary={!onRetry} />
      {onRetry && (
        <button type="button" class="primary" onClick={onRetry}>
          {t("Try again")}
        </button>
      )}
    </>
  );
  return (
    <Screen kind="page" title={t("Homework")} footer={footer}>
      <section class="outcome vstack" aria-label={t("Results")}>
        {!onRetry && <Confetti />}
        <Hero headline={onRetry ? t("You gave up") : t("Homework done!")} won={!onRetry}>
          <p class="muted">{taskName(assignment.task)}</p>
        </Hero>
      </section>
    </Screen>
  );
}

export const ToMyHomework = ({ primary = false }) => (
  <a class={primary ? "button primary" : "button"} href={pathTo("homework")}>
    {t("My homework")}
  </a>
);
