// A row of lessons, with dots for the way through them, and what follows the last.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { CardRow } from "../../game/cards/Face";
import { Hero } from "../../game/review/Hero";
import { t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { Confetti } from "../../ui/Confetti";
import { classes } from "../../ui/classes";
import { Screen } from "../../ui/Screen";
import { Exercise } from "./Exercise";
import type { Lesson } from "./lessons";
import "./Course.css";

interface Props {
  title: string;
  lessons: readonly Lesson[];
  /** The way out before the end. */
  skip: ComponentChildren;
  headline: string;
  /** The ways on at the end. */
  children: ComponentChildren;
}

export function Course({ title, lessons, skip, headline, children }: Props) {
  const [done, setDone] = useState(Math.min(remembered().lesson ?? 0, lessons.length));
  const lesson = lessons[done];
  const next = () => {
    remember({ lesson: done + 1 });
    setDone(done + 1);
  };
  const dots = (
    <span
      class="steps"
      role="img"
      aria-label={t("{done} of {lessons} lessons done", { done, lessons: lessons.length })}
    >
      {lessons.map((_, index) => (
        <i key={index} class={classes("", { on: index < done, now: index === done })} />
      ))}
    </span>
  );
  return (
    <Screen kind="course" title={title} corner={dots} footer={lesson ? skip : children}>
      {lesson ? (
        <Exercise key={done} lesson={lesson} onSolved={next} />
      ) : (
        <section class="outcome vstack" aria-label={t("Results")}>
          <Confetti />
          <Hero headline={headline} won>
            <CardRow cards={lessons.at(-1)?.sets[0] ?? []} starter={lessons.at(-1)?.starter} />
          </Hero>
        </section>
      )}
    </Screen>
  );
}
