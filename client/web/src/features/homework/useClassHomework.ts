// A class's homework, for its teachers. `SetHomework` and `HomeworkList` share one of these.

import { useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { useNow, useQuery } from "../../net/hooks";
import type { Query } from "../../net/session";

const ASKED_EVERY = 30_000;

export type HomeworkOfClass = ReturnType<typeof useClassHomework>;

/** `code` is the class's. */
export function useClassHomework(code: string) {
  const { ask } = useSession();
  const [offset, setOffset] = useState(0);
  const [changes, setChanges] = useState(0);
  const refresh = `${changes} ${Math.floor(useNow(ASKED_EVERY) / ASKED_EVERY)}`;
  const { answer, error } = useQuery({ type: "get_class_homework", code, offset }, { refresh });
  async function change(request: Extract<Query, { type: `${string}_homework` }>) {
    await ask(request);
    if (request.type === "set_homework" || answer?.assignments.length === 1) setOffset(0);
    setChanges((count) => count + 1);
  }
  return { code, answer, error, offset, setOffset, change };
}
