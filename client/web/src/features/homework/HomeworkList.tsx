// What a class has been set. Names show only once a piece is opened, since a projector may be on.

import { useState } from "preact/hooks";
import { reasonOf } from "../../platform/i18n/errors";
import { clockTime, dotted, missesOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { decimal } from "../../platform/i18n/words";
import { undoable } from "../../platform/undo";
import type { ClassAssignment, ClassHomework, Face, WorkView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { Pager } from "../../ui/fields";
import { showError } from "../../ui/toast";
import { DueForm } from "./DueForm";
import type { HomeworkOfClass } from "./useClassHomework";
import { dueOn, STATES, State, stateName, taskName } from "./words";

export function HomeworkList({ homework }: { homework: HomeworkOfClass }) {
  const { answer, error, offset, setOffset } = homework;
  if (error) return <p class="panel bad">{reasonOf(error)}</p>;
  if (!answer) return null;
  if (!answer.total) return <p class="panel muted">{t("No homework has been set.")}</p>;
  return (
    <section class="vstack" aria-label={t("Homework")}>
      {answer.assignments.map((each) => (
        <Assignment key={each.id} homework={homework} of={answer} assignment={each} />
      ))}
      <Pager offset={offset} total={answer.total} onChange={setOffset} />
    </section>
  );
}

interface Props {
  homework: HomeworkOfClass;
  of: ClassHomework;
  assignment: ClassAssignment;
}

function Assignment({ homework: { code, change }, of, assignment }: Props) {
  const { id, task, due, chosen, work } = assignment;
  const [isOpen, setOpen] = useState(false);
  const [isMoving, setMoving] = useState(false);
  const faces = new Map(of.pupils.map((pupil) => [pupil.id, pupil.face]));
  const counts = STATES.map((state) => ({
    state,
    count: work.filter((each) => each.state === state).length,
  })).filter(({ count }) => count);
  const remove = () =>
    undoable(t("Deleting the homework"), () =>
      change({ type: "delete_homework", code, id }).catch(showError),
    );
  return (
    <details class="panel assignment" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b>{taskName(task)}</b>
        <small class="muted">{dotted(dueOn(due), chosen && t("Chosen pupils"))}</small>
        <span class="work-bar" aria-hidden="true">
          {counts.map(({ state, count }) => (
            <i key={state} data-state={state} style={{ flexGrow: count }} />
          ))}
        </span>
        <span class="work-counts">
          {counts.map(({ state, count }) => (
            <span key={state} class="work-state" data-state={state}>
              {stateName(state)} <b>{decimal(count)}</b>
            </span>
          ))}
        </span>
      </summary>
      <div class="people">
        <ul>
          {isOpen &&
            work.map((each) => <Row key={each.pupil} work={each} face={faces.get(each.pupil)} />)}
        </ul>
      </div>
      <div class="cluster">
        <button type="button" aria-haspopup="dialog" onClick={() => setMoving(true)}>
          {t("Change date")}
        </button>
        <button type="button" onClick={remove}>
          {t("Delete")}
        </button>
      </div>
      {isMoving && (
        <DueForm
          title={t("Change date")}
          of={of}
          due={due}
          onSubmit={(due) => change({ type: "move_homework", code, id, due })}
          onClose={() => setMoving(false)}
        />
      )}
    </details>
  );
}

const Row = ({ work, face }: { work: WorkView; face?: Face }) =>
  face && (
    <li>
      <span class="who hstack">
        <Avatar of={face.avatar} />
        <bdi>{shownName(face.name, face.name_key)}</bdi>
      </span>
      {work.done_at && work.time > 0 && (
        <small class="muted">{dotted(clockTime(work.time, 0), missesOf(work.misses))}</small>
      )}
      <State work={work} />
    </li>
  );
