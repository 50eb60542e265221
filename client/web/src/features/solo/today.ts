// Which day it is on the server.

import { useNow, useQuery } from "../../net/hooks";

// Midnight in any time zone falls on a quarter of an hour.
const QUARTER_HOUR = 900_000;
const AFTER_MIDNIGHT = 1000;

/** This player's stats, which name the server's day. They are asked for again when it may change. */
export function useStatsToday() {
  const quarter = Math.floor(
    (useNow(QUARTER_HOUR, AFTER_MIDNIGHT) - AFTER_MIDNIGHT) / QUARTER_HOUR,
  );
  return useQuery({ type: "get_stats" }, { refresh: quarter });
}
