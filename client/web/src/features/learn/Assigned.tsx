// A piece of homework, with the screen for one that is lessons or a drill.

import { t } from "../../platform/i18n/i18n";
import type { OwnAssignment } from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { DoHomework, Ended, ToMyHomework } from "../homework/DoHomework";
import { Dots, placeOf, StepDots } from "./Course";
import { Exercise } from "./Exercise";
import { useCourse } from "./useCourse";

export const Assigned = ({ id }: { id: string }) => (
  <DoHomework id={id} questions={(found) => <Questions assignment={found} />} />
);

function Questions({ assignment }: { assignment: OwnAssignment }) {
  const { question, lesson, error, ask, onTry, onSolved } = useCourse({ homework: assignment.id });
  if (error) return <ErrorScreen error={error} onRetry={() => ask()} />;
  if (!question) return <Loading title={t("Homework")} />;
  if (!lesson) return <Ended assignment={assignment} />;
  const { step, steps } = placeOf(question);
  const corner =
    assignment.task.kind === "lessons" ? (
      <StepDots of={question}>
        <b class="ltr" role="img" aria-label={t("Step {step} of {steps}", { step, steps })}>
          {`${step}/${steps}`}
        </b>
      </StepDots>
    ) : (
      <Dots done={question.solved} lessons={question.length} />
    );
  return (
    <Screen kind="course" title={t("Homework")} corner={corner} footer={<ToMyHomework />}>
      <Exercise key={lesson.id} lesson={lesson} onTry={onTry} onSolved={onSolved} />
    </Screen>
  );
}
