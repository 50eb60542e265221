// The present question of the ladder, a drill or some homework.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cards } from "../../engine/cards";
import { tappedIn } from "../../net/classes";
import { useSession } from "../../net/context";
import type { ApiError } from "../../platform/i18n/errors";
import { inBrowser, onServer, type Question, type Which } from "./examiners";
import { type Lesson, lessonOf } from "./lessons";

export function useCourse(which: Which) {
  const session = useSession();
  const code = tappedIn.value;
  // A school device keeps nothing of the pupil whose name it has on loan.
  const examiner = useMemo(
    () => (which.homework || code ? onServer : inBrowser)(session, { ...which, code }),
    [code],
  );
  const [shown, setShown] = useState<{ question?: Question; last?: Lesson }>({});
  const [error, setError] = useState<ApiError | null>(null);
  const latest = useRef<Promise<Question> | null>(null);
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
    latest.current = examiner.ask(step);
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
      if (!question) return;
      latest.current = examiner.answer(question, cards, misses);
      latest.current.catch(setError);
    },
    onSolved: () => showLatest(lesson),
  };
}
