// The questions of the ladder and of drills. Python's engine made their patterns at build time.
//
// Renaming each feature's values turns sets into sets and nothing else into one, and keeps which
// features differ. So a pattern gives hundreds of questions, and no rule is written twice.

import { COURSES, type Course } from "../../courses.gen";
import { features } from "../../engine/cards";
import type { QuestionView, Task } from "../../protocol.gen";

export const LADDER_NAME = "ladder";
export const courseNamed = (name: string) => COURSES[name] as Course;

/** A drill that needs fill has only Full deck's cards. */
export function nameOf(drill?: Task | null): string {
  if (!drill) return LADDER_NAME;
  const name = `drill ${drill.feature ?? drill.differences} `;
  return name + (name + drill.mode in COURSES ? drill.mode : "full");
}

export const newSeed = () => Math.floor(Math.random() * 2 ** 32);

/** The same seed gives the same question. There are no choices past the end. */
export function questionAt(
  course: Course,
  index: number,
  seed: number,
): Pick<QuestionView, "given" | "choices" | "mode"> {
  let left = seed;
  const draw = (below: number) => {
    const drawn = left % below;
    left = Math.floor(left / below);
    return drawn;
  };
  const patterns = course.patterns[index] ?? [];
  const [given, choices, mode] = patterns[draw(patterns.length)] ?? [[], [], "full"];
  const renamings = [1, 3, 9, 27]
    .slice(0, mode === "starter" ? 3 : 4)
    .map((place) => ({ place, times: 1 + draw(2), plus: draw(3) }));
  const renamed = (card: number) =>
    renamings.reduce(
      (sum, { place, times, plus }, feature) =>
        sum + place * (((features(card)[feature] ?? 0) * times + plus) % 3),
      0,
    );
  const cut = draw(choices.length);
  const turned = [...choices.slice(cut), ...choices.slice(0, cut)];
  return { given: given.map(renamed), choices: turned.map(renamed), mode };
}
