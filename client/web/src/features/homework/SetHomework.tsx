// The teacher's `Set homework` button, and its form.

import { useState } from "preact/hooks";
import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { goalsOf } from "../../platform/i18n/words";
import {
  type ClassHomework,
  FEATURE_IDS,
  LADDER,
  MODES,
  type Pupil,
  STARTER_STEP,
  type Task,
} from "../../protocol.gen";
import { Choice } from "../../ui/fields";
import { DueForm } from "./DueForm";
import type { HomeworkOfClass } from "./useClassHomework";
import { drillName, goalName, kindName, stepName } from "./words";

const FIRST_OFFERS: readonly [Task, ...Task[]] = [
  { kind: "lessons", step: STARTER_STEP },
  { kind: "drill", feature: "color" },
  { kind: "daily" },
  { kind: "round", goal: 5 },
];

const DRILLS: readonly Task[] = [
  ...FEATURE_IDS.map((feature) => ({ kind: "drill", feature }) as const),
  ...[1, 2, 3, 4].map((differences) => ({ kind: "drill", differences }) as const),
];

export function SetHomework({ homework, primary }: { homework: HomeworkOfClass; primary?: true }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={primary && "primary"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {t("Set homework")}
      </button>
      {open && homework.answer && (
        <Form homework={homework} of={homework.answer} onClose={() => setOpen(false)} />
      )}
    </>
  );
}

interface FormProps {
  homework: HomeworkOfClass;
  of: ClassHomework;
  onClose(): void;
}

function Form({ homework: { code, change }, of, onClose }: FormProps) {
  const [task, setTask] = useState(FIRST_OFFERS[0]);
  const [pupils, setPupils] = useState<readonly string[] | null>(null);
  const submit = (due: string) => change({ type: "set_homework", code, task, due, pupils });
  return (
    <DueForm title={t("Set homework")} of={of} onSubmit={submit} onClose={onClose}>
      <Choice
        label={t("Task")}
        value={FIRST_OFFERS.findIndex(({ kind }) => kind === task.kind)}
        options={FIRST_OFFERS.map(({ kind }, value) => ({ value, label: kindName(kind) }))}
        onChange={(index) => setTask(FIRST_OFFERS[index] ?? task)}
      />
      <Details task={task} onChange={setTask} />
      <Choice
        label={t("Who")}
        value={pupils !== null}
        options={[
          { value: false, label: t("The whole class") },
          { value: true, label: t("Chosen pupils") },
        ]}
        onChange={(chosen) => setPupils(chosen ? [] : null)}
      />
      {pupils && <Pupils all={of.pupils} chosen={pupils} onChange={setPupils} />}
    </DueForm>
  );
}

function Details({ task, onChange }: { task: Task; onChange(task: Task): void }) {
  const { kind, step = 1, goal = 0, feature, differences } = task;
  if (kind === "daily") return null;
  if (kind === "lessons")
    return (
      <Choice
        label={t("Up to step")}
        value={step}
        options={LADDER.map((_, n) => ({ value: n + 1, label: dotted(n + 1, stepName(n + 1)) }))}
        onChange={(step) => onChange({ kind, step })}
      />
    );
  const needsFill = feature === "fill" || differences === 4;
  const mode = needsFill ? "full" : (task.mode ?? "starter");
  const goals = (of: typeof mode) => goalsOf({ format: "own", mode: of });
  return (
    <>
      <Choice
        label={t("Mode")}
        value={mode}
        options={(["starter", "full"] as const).map((value) => ({
          value,
          label: MODES[value].title(),
          disabled: needsFill && value === "starter",
        }))}
        onChange={(mode) =>
          onChange({ ...task, mode, goal: goals(mode).includes(goal) ? goal : 0 })
        }
      />
      {kind === "round" ? (
        <Choice
          label={t("Finish line")}
          value={goal}
          options={goals(mode).map((value) => ({ value, label: goalName(value) }))}
          onChange={(goal) => onChange({ ...task, goal })}
        />
      ) : (
        <Choice
          label={t("Drill")}
          value={DRILLS.findIndex((d) => d.feature === feature && d.differences === differences)}
          options={DRILLS.map((drill, value) => ({ value, label: drillName(drill) }))}
          onChange={(index) => onChange({ kind, ...DRILLS[index], mode: task.mode })}
        />
      )}
    </>
  );
}

interface PupilsProps {
  all: readonly Pupil[];
  chosen: readonly string[];
  onChange(chosen: readonly string[]): void;
}

const Pupils = ({ all, chosen, onChange }: PupilsProps) => (
  <fieldset class="chosen-pupils" aria-label={t("Chosen pupils")}>
    {all.map(({ id, face }) => (
      <label key={id} class="who hstack">
        <input
          type="checkbox"
          checked={chosen.includes(id)}
          onChange={({ currentTarget: { checked } }) =>
            onChange(checked ? [...chosen, id] : chosen.filter((each) => each !== id))
          }
        />
        <bdi>{shownName(face.name, face.name_key)}</bdi>
      </label>
    ))}
  </fieldset>
);
