// What screens use to be in a room, to ask a question, and to follow the clock.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { route } from "../app/router";
import { serverNow } from "./clock";
import {
  type AnswerTo,
  ask,
  type Entry,
  enter,
  isHeadedFor,
  place,
  placeOf,
  type Query,
  type Trouble,
} from "./session";

/** Go to this room unless already there. True once the mirror shows it. */
export function useVisit(entry: Entry, arrived?: (code: string) => void): boolean {
  const wanted = placeOf(entry);
  useLayoutEffect(() => {
    if (!isHeadedFor(entry)) enter(entry, arrived);
  }, [wanted, route.value]);
  return place.value === wanted;
}

interface Outcome<T> {
  answer?: T;
  trouble?: Trouble;
}

interface Asking {
  /** The query is asked again when this changes. */
  refresh?: unknown;
  /** Wait a random time up to this long, so that a crowd does not ask all at once. */
  spread?: number;
}

/** Asks whenever the query changes, and keeps the last answer meanwhile. */
export function useAnswer<Q extends Query>(
  query: Q,
  { refresh, spread = 0 }: Asking = {},
): Outcome<AnswerTo<Q>> {
  const [outcome, setOutcome] = useState<Outcome<AnswerTo<Q>>>({});
  useEffect(() => {
    let wanted = true;
    const send = () =>
      ask(query).then(
        (answer) => wanted && setOutcome({ answer }),
        (trouble: Trouble) => wanted && setOutcome({ trouble }),
      );
    const timer = setTimeout(send, Math.random() * spread);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(query), refresh]);
  return outcome;
}

/** The server's time, with a redraw at the first of these moments that is still to come. */
export function useNowUntil(moments: (now: number) => Iterable<number>): number {
  const [, redraw] = useState({});
  const now = serverNow();
  const next = Math.min(...[...moments(now)].filter((moment) => moment > now));
  useLayoutEffect(() => {
    if (next === Infinity) return;
    const timer = setTimeout(() => redraw({}), Math.ceil(next - serverNow()));
    return () => clearTimeout(timer);
  });
  return now;
}

/** The server's time, with a redraw every `step` milliseconds counted from `origin`. */
export const useNow = (step: number, origin = 0) =>
  useNowUntil((now) => [origin + (Math.floor((now - origin) / step) + 1) * step]);

/** Stays true a moment longer than `value`, so that the last set can fly before a screen changes. */
export function useLingering(value: boolean): boolean {
  const [lingering, setLingering] = useState(value);
  useLayoutEffect(() => {
    if (value) return setLingering(true);
    const timer = setTimeout(() => setLingering(false), 450);
    return () => clearTimeout(timer);
  }, [value]);
  return value || lingering;
}
