// A class as its teachers see it, and the requests that change it.

import { useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { useNow, useQuery } from "../../net/hooks";
import type { Query } from "../../net/session";
import type { ClassPage } from "../../protocol.gen";

const ASKED_EVERY = 5000;

export interface OwnClass {
  page: ClassPage;
  code: string;
  /** Sends a request, and asks for the page again. */
  change(request: Query): Promise<unknown>;
}

/** It is also asked for whenever `news` changes. */
export function useClassPage(code: string, news = ""): OwnClass | undefined {
  const { ask } = useSession();
  const [changes, setChanges] = useState(0);
  const refresh = `${news} ${changes} ${Math.floor(useNow(ASKED_EVERY) / ASKED_EVERY)}`;
  const page = useQuery({ type: "get_class_page", code }, { refresh }).answer;
  const change = (request: Query) => ask(request).then(() => setChanges((count) => count + 1));
  return page && { page, code: page.room.code, change };
}

export const hasLesson = ({ lesson }: ClassPage) => !!lesson && lesson.ended_at === null;
