// Homework in words.

import { featureNames } from "../../game/cards/card";
import { Sign } from "../../game/cards/Face";
import { dayName, dotted, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { finishLineOf } from "../../platform/i18n/words";
import { FEATURE_IDS, LADDER, MODES, type Task, type WorkView } from "../../protocol.gen";
import "./Homework.css";

export const kindName = (kind: Task["kind"]) =>
  ({
    lessons: t("Lessons"),
    drill: t("Drill"),
    daily: t("Daily puzzle"),
    round: t("A round"),
  })[kind];

/** The steps that end in a whole table are named after its mode. */
export function stepName(step: number): string {
  const { features, cards, mode } = LADDER[step - 1] ?? LADDER[0];
  if (cards === MODES[mode].tableSize) return MODES[mode].title();
  return cards
    ? t("{features} features, {cards} cards", { features, cards })
    : t("{features} features, third card", { features });
}

export const drillName = ({ feature, differences = 0 }: Task) =>
  feature
    ? (featureNames()[FEATURE_IDS.indexOf(feature)] ?? "")
    : t("{features, plural, one{# feature} other{# features}} different", {
        features: differences,
      });

export const goalName = (goal: number) =>
  goal ? setsOf(goal) : finishLineOf({ format: "own", goal });

export function taskName(task: Task): string {
  const { kind, step = 0, mode = "starter", goal = 0 } = task;
  if (kind === "lessons") return t("Lessons up to step {step}", { step });
  if (kind === "drill") return dotted(kindName(kind), drillName(task));
  return kind === "round" ? dotted(MODES[mode].title(), goalName(goal)) : kindName(kind);
}

export const isRound = ({ kind }: Task) => kind === "round" || kind === "daily";

export const dueOn = (due: string) =>
  t("Due {day}", { day: dayName(due, { weekday: "short", month: "short", day: "numeric" }) });

export const STATES = ["done", "begun", "late", "not_begun"] as const;

export const stateName = (state: WorkView["state"]) =>
  ({ done: t("Done"), begun: t("Begun"), late: t("Late"), not_begun: t("Not begun") })[state];

export const State = ({ work: { state, done_at } }: { work: WorkView }) => (
  <span class="work-state" data-state={state}>
    {done_at && <Sign of="set" />} {done_at && state === "late" ? t("Done late") : stateName(state)}
  </span>
);
