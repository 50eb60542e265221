// The step that a learner is on, which opens the whole ladder to go back to any that they reached.

import { useState } from "preact/hooks";
import { Sign } from "../../game/cards/Face";
import { t } from "../../platform/i18n/i18n";
import { LADDER } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { Dialog } from "../../ui/Dialog";
import { stepName } from "../homework/words";
import { placeOf } from "./Course";
import type { Question } from "./examiners";

interface Props {
  question: Question;
  onChoose(step: number): void;
}

export function Ladder({ question, onChoose }: Props) {
  const [open, setOpen] = useState(false);
  const { step, steps } = placeOf(question);
  const name = t("Step {step} of {steps}", { step, steps });
  const choose = (chosen: number) => () => {
    setOpen(false);
    onChoose(chosen);
  };
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <span class="ltr" aria-hidden="true">{`${step}/${steps}`}</span>
        <span class="unseen">{name}</span>
      </button>
      {open && (
        <Dialog title={name} onClose={() => setOpen(false)}>
          <div class="ladder">
            {LADDER.map((_, index) => (
              <button
                key={index}
                type="button"
                class={classes("", { primary: index + 1 === step })}
                disabled={index > question.passed}
                onClick={choose(index + 1)}
              >
                <b>
                  {index + 1} {index < question.passed && <Sign of="set" />}
                </b>
                <small>{stepName(index + 1)}</small>
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
