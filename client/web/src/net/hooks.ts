// What screens use to join a room, to query the server, and to follow the clock.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ApiError } from "../platform/i18n/errors";
import { route } from "../platform/routing/router";
import { useClient, useSession } from "./context";
import { type AnswerTo, type JoinRequest, type Query, roomKey } from "./session";

/** Join this room unless already in it. True once the room store holds it. */
export function useMembership(request: JoinRequest, onJoined?: (code: string) => void): boolean {
  const session = useSession();
  const wanted = roomKey(request);
  useLayoutEffect(() => {
    if (!session.isMemberOf(request)) session.join(request, { onJoined });
  }, [wanted, route.value]);
  return session.joined.value === wanted;
}

interface Outcome<T> {
  answer?: T;
  error?: ApiError;
}

interface QueryOptions {
  /** The query is asked again when this changes. */
  refresh?: unknown;
  /** Wait a random time up to this long, so that a crowd does not ask all at once. */
  spread?: number;
}

/** Asks whenever the query changes, and keeps the last answer meanwhile. */
export function useQuery<Q extends Query>(
  query: Q,
  { refresh, spread = 0 }: QueryOptions = {},
): Outcome<AnswerTo<Q>> {
  const session = useSession();
  const [outcome, setOutcome] = useState<Outcome<AnswerTo<Q>>>({});
  useEffect(() => {
    // Or each refresh with no connection would add to what is sent once there is one.
    const withdrawal = new AbortController();
    const send = () =>
      session.query(query, withdrawal.signal).then(
        (answer) => setOutcome({ answer }),
        (error: ApiError) => setOutcome({ error }),
      );
    const timer = setTimeout(send, Math.random() * spread);
    return () => {
      withdrawal.abort();
      clearTimeout(timer);
    };
  }, [JSON.stringify(query), refresh]);
  return outcome;
}

/** The server's time, with a redraw at the first of these moments that is still to come. */
export function useNowUntil(moments: (now: number) => Iterable<number>): number {
  const { clock } = useClient();
  const [, redraw] = useState({});
  const now = clock.now();
  const next = Math.min(...[...moments(now)].filter((moment) => moment > now));
  useLayoutEffect(() => {
    if (next === Infinity || !clock.runs()) return;
    const timer = setTimeout(() => redraw({}), Math.ceil(next - clock.now()));
    return () => clearTimeout(timer);
  });
  return now;
}

/** The server's time, with a redraw every `step` milliseconds counted from `origin`. */
export const useNow = (step: number, origin = 0) =>
  useNowUntil((now) => [origin + (Math.floor((now - origin) / step) + 1) * step]);

/** Stays true a moment longer than `value`, so that the last set can fly before a screen changes. */
export function useDelayedOff(value: boolean): boolean {
  const [delayed, setDelayed] = useState(value);
  useLayoutEffect(() => {
    if (value) return setDelayed(true);
    const timer = setTimeout(() => setDelayed(false), 450);
    return () => clearTimeout(timer);
  }, [value]);
  return value || delayed;
}
