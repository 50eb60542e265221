// The present question of the ladder, a drill or some homework.
//
// The next one comes with the server's verdict, so whatever is shown as done has been stored.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Cards } from "../../engine/cards";
import { tappedIn } from "../../net/classes";
import { useSession } from "../../net/context";
import type { ApiError } from "../../platform/i18n/errors";
import type { GetQuestion, QuestionView } from "../../protocol.gen";
import { type Lesson, lessonOf } from "./lessons";

export function useCourse(which: Pick<GetQuestion, "homework" | "drill">) {
  const { query } = useSession();
  const course = { ...which, code: tappedIn.value };
  const [shown, setShown] = useState<{ question?: QuestionView; last?: Lesson }>({});
  const [error, setError] = useState<ApiError | null>(null);
  const latest = useRef<Promise<QuestionView> | null>(null);
  const { question } = shown;
  const lesson = question && lessonOf(question);

  function showLatest(last?: Lesson) {
    const awaited = latest.current;
    awaited?.then((question) => {
      if (awaited === latest.current) setShown({ question, last });
    }, setError);
  }
  function ask(step?: number) {
    setError(null);
    latest.current = query({ type: "get_question", ...course, step });
    showLatest();
  }
  useEffect(() => ask(), []);

  return {
    question,
    lesson,
    /** The lesson that was solved just before, on this screen. */
    last: shown.last,
    error,
    /** Start again, or go to a step of the ladder. */
    ask,
    onTry(cards: Cards, misses: number) {
      const answer = { question: question?.id ?? "", cards, misses };
      latest.current = query({ type: "answer_question", ...course, ...answer });
      latest.current.catch(setError);
    },
    onSolved: () => showLatest(lesson),
  };
}
