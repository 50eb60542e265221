// Who asks and judges: this browser, or for a class's work the server.

import { LONGEST_LOOK } from "../../courses.gen";
import { type Cards, isSet } from "../../engine/cards";
import { ifSoon } from "../../net/ifSoon";
import type { Session } from "../../net/session";
import { type GetQuestion, QUESTIONS_A_STEP, type QuestionView } from "../../protocol.gen";
import { move, type Place, placeIn, sync } from "./places";
import { courseNamed, nameOf, questionAt } from "./questions";

export type Question = Omit<QuestionView, "type" | "seq">;
export type Which = Pick<GetQuestion, "homework" | "drill" | "code">;

export interface Examiner {
  /** The present question, after going to a step of the ladder if one is given. */
  ask(step?: number): Promise<Question>;
  /** The next question, or after a miss the same one. */
  answer(question: Question, cards: Cards, misses: number): Promise<Question>;
}

/** The next question comes with the verdict, so whatever is shown as done has been stored. */
export const onServer = ({ query }: Session, which: Which): Examiner => ({
  ask: (step) => query({ type: "get_question", ...which, step }),
  answer: ({ id }, cards, misses) =>
    query({ type: "answer_question", ...which, question: id, cards, misses }),
});

export function inBrowser(session: Session, { drill }: Which): Examiner {
  const name = nameOf(drill);
  const course = courseNamed(name);
  const { length } = course.patterns;
  let touchedAt = 0;

  const shown = ({ solved, seed, tries, passed }: Place): Question => ({
    id: `${solved} ${seed}`,
    ...questionAt(course, solved, seed),
    misses: tries,
    solved,
    length,
    passed,
  });

  function note(change: Parameters<typeof move>[1]) {
    const place = move(name, change);
    sync(session, name);
    return place;
  }

  return {
    async ask(step) {
      if (step) note({ solved: (step - 1) * QUESTIONS_A_STEP });
      else await ifSoon(sync(session, name));
      touchedAt = Date.now();
      return shown(placeIn(name));
    },
    async answer(question, cards) {
      const look = Date.now() - touchedAt;
      touchedAt += look;
      const time = look > 0 && look <= LONGEST_LOOK ? look : 0;
      const misses = Number(!isSet([...question.given, ...cards]));
      const place = placeIn(name);
      // Another tab or device has moved the place meanwhile, and it stays there.
      if (shown(place).id !== question.id) return shown(note({ tries: place.tries, misses, time }));
      if (misses) return shown(note({ tries: place.tries + 1, misses, time }));
      const solved = place.solved + 1;
      // A drill comes round again.
      if (drill) return shown({ ...note({ solved: solved % length, time }), solved });
      const passed = solved % QUESTIONS_A_STEP ? 0 : solved / QUESTIONS_A_STEP;
      return shown(note({ solved, passed, time }));
    },
  };
}
