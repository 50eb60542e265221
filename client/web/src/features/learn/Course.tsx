// The screen of a lesson, with dots for the way through a row of them, and what follows the last.

import type { ComponentChildren } from "preact";
import { CardRow } from "../../game/cards/Face";
import { Hero } from "../../game/review/Hero";
import { t } from "../../platform/i18n/i18n";
import { QUESTIONS_A_STEP } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { classes } from "../../ui/classes";
import type { Question } from "./examiners";
import type { Lesson } from "./lessons";
import "./Course.css";

export const Dots = ({ done, lessons }: { done: number; lessons: number }) => (
  <span
    class="steps"
    role="img"
    aria-label={t("{done} of {lessons} lessons done", { done, lessons })}
  >
    {Array.from({ length: lessons }, (_, index) => (
      <i key={index} class={classes("", { on: index < done, now: index === done })} />
    ))}
  </span>
);

/** Where a question lies on the ladder. The end belongs to the last step. */
export function placeOf({ solved, length }: Question) {
  const steps = length / QUESTIONS_A_STEP;
  const step = Math.min(Math.floor(solved / QUESTIONS_A_STEP) + 1, steps);
  return { step, steps, done: solved - (step - 1) * QUESTIONS_A_STEP };
}

export const StepDots = ({ of, children }: { of: Question; children: ComponentChildren }) => (
  <div class="step-place hstack">
    {children}
    <Dots done={placeOf(of).done} lessons={QUESTIONS_A_STEP} />
  </div>
);

export const Praise = ({ headline, last }: { headline: string; last?: Lesson }) => (
  <section class="outcome vstack" aria-label={t("Results")}>
    <Confetti />
    <Hero headline={headline} won>
      {last && <CardRow cards={last.sets[0] ?? []} starter={last.starter} />}
    </Hero>
  </section>
);
