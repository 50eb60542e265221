// One press gives a pupil the drill for their weakness as homework.

import { useSession } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import type { ClassHomework, PupilProgress, RoundKind } from "../../protocol.gen";
import { showError } from "../../ui/toast";

interface Props {
  code: string;
  pupil: PupilProgress;
  /** What the class plays, so that the drill has the same cards. */
  mode?: RoundKind["mode"];
  homework?: ClassHomework;
  onSet(): void;
}

export function SetDrill({ code, pupil, mode, homework, onSet }: Props) {
  const { ask } = useSession();
  const feature = pupil.weakness;
  if (!feature) return null;
  const isSet = homework?.assignments.some(
    ({ task, work }) =>
      task.feature === feature &&
      work.some((each) => each.pupil === pupil.id && ["not_begun", "begun"].includes(each.state)),
  );
  const set = () =>
    ask({
      type: "set_homework",
      code,
      task: { kind: "drill", feature, mode },
      pupils: [pupil.id],
    })
      .then(onSet)
      .catch(showError);
  const words = isSet ? t("Drill set") : t("Set a drill");
  // It stays a button once pressed, so that it keeps the focus.
  return (
    <button
      type="button"
      class={isSet ? "on" : undefined}
      aria-label={`${words}: ${shownName(pupil.face.name, pupil.face.name_key)}`}
      aria-disabled={isSet}
      onClick={isSet ? undefined : set}
    >
      {isSet && "✓ "}
      {words}
    </button>
  );
}
