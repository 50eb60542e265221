// The player's stats: the server's as last heard, with the rounds that those do not cover yet.

import { computed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useClient } from "../../net/context";
import type { Session } from "../../net/session";
import type { Round, Stats } from "../../protocol.gen";
import { heard, saveStats } from "./heard";
import { heldRounds, letGo } from "./held";
import { type HeldRound, hasClock, isSolved, rulesOf } from "./round";
import { DAY, dateOf, hearDay, useToday } from "./today";

/** Of the rounds that the server has counted: so many daily puzzles, and so many others. */
const KEPT = 30;

const NONE: Stats = {
  type: "stats",
  seq: 0,
  rounds: 0,
  races: 0,
  wins: 0,
  bests: [],
  today: "",
  streak: 0,
  days: [],
  recent: [],
  paces: [],
};

const count = ({ moves }: HeldRound, kind: string) =>
  moves.filter((move) => move.kind === kind).length;

function whyNoBest(round: HeldRound): Round["no_best"] {
  const hasMet = (each: Round) => each.deal === round.deal && each.started_at < round.started_at;
  if (!hasClock(round)) return "untimed";
  if (count(round, "gave_up") || !count(round, "set")) return "partial";
  if (count(round, "hint")) return "hinted";
  if (round.pauses) return "paused";
  return round.seen || heard.value?.stats.recent.some(hasMet) ? "seen" : null;
}

/** A finished round's line of history. Until the server gives its own, `replay` is the round's id. */
export const lineOf = (round: HeldRound): Round =>
  round.counted ?? {
    replay: round.id,
    kind: "solo",
    rules: rulesOf(round),
    deal: round.deal,
    day: round.day,
    started_at: round.started_at,
    racers: 1,
    place: 1,
    sets: count(round, "set"),
    misses: count(round, "miss"),
    hints: count(round, "hint"),
    pauses: round.pauses,
    time: isSolved(round) ? round.time : null,
    no_best: whyNoBest(round),
    unranked: false,
    target: null,
    match: null,
    side_sets: null,
  };

function withBest(stats: Stats, { rules, time, sets, replay, no_best }: Round): Stats {
  const { mode, seconds } = rules;
  if (no_best) return stats;
  if (seconds) {
    const all = stats.timed_bests ?? [];
    const old = all.find((best) => best.mode === mode && best.seconds === seconds);
    const timed_bests = [...all.filter((best) => best !== old), { mode, seconds, sets, replay }];
    return sets > (old?.sets ?? 0) ? { ...stats, timed_bests } : stats;
  }
  const old = stats.bests.find((best) => best.mode === mode);
  if (time === null || (old && old.time <= time)) return stats;
  return { ...stats, bests: [...stats.bests.filter((b) => b !== old), { mode, time, replay }] };
}

function withRound(stats: Stats, round: HeldRound): Stats {
  const line = lineOf(round);
  if (stats.recent.some(({ replay }) => replay === line.replay)) return stats;
  const recent = [line, ...stats.recent].sort((a, b) => b.started_at - a.started_at);
  const more = { ...withBest(stats, line), recent, rounds: stats.rounds + 1 };
  const { day } = round;
  if (!day || !isSolved(round)) return more;
  const late = stats.late ?? [];
  if (stats.days.includes(day))
    return { ...more, late: late.filter((each) => round.late || each !== day) };
  return { ...more, days: [day, ...stats.days], late: round.late ? [day, ...late] : late };
}

const known = computed(() => {
  const { stats = NONE, covers = [] } = heard.value ?? {};
  return heldRounds.value
    .filter(({ id, over, refusal }) => over && !refusal && !covers.includes(id))
    .reduce(withRound, stats);
});

const dayBefore = (day: string) => dateOf(Date.parse(day) - DAY);

/** The days in a row that end on `last`, or on the day before if that is still to be solved. */
function inARow({ days, late }: Stats, last: string): string[] {
  const onTime = new Set(days.filter((day) => !late?.includes(day)));
  const row = [];
  for (let day = onTime.has(last) ? last : dayBefore(last); onTime.has(day); day = dayBefore(day))
    row.push(day);
  return row;
}

export interface OwnStats extends Stats {
  /** Newest first. */
  streakDays: readonly string[];
}

function asOf(today: string): OwnStats {
  const streakDays = inARow(known.value, today);
  // The server lists only so many days, and a streak may be longer.
  const told = heard.value?.stats;
  const listed = told ? inARow(told, told.today) : [];
  const unlisted = told && streakDays.includes(listed[0] ?? "") ? told.streak - listed.length : 0;
  return { ...known.value, today, streakDays, streak: streakDays.length + unlisted };
}

export async function fetchStats({ query }: Session) {
  const counted = heldRounds.peek().filter((round) => round.counted);
  const stats = await query({ type: "get_stats" }).catch(() => null);
  if (!stats) return;
  hearDay(stats);
  saveStats({ stats, covers: counted.map(({ id }) => id) });
  for (const isDaily of [true, false]) {
    const latest = counted.filter(({ day }) => !!day === isDaily).sort((a, b) => b.at - a.at);
    // One that was only fetched is being looked at, however old it is.
    for (const { id, at } of latest.slice(KEPT)) if (at || latest.length > 2 * KEPT) letGo(id);
  }
}

/** At once, and again whenever the server has more to say. */
export function useStats(refresh?: unknown): OwnStats {
  const { connection, session } = useClient();
  const isOnline = connection.status.value === "online";
  useEffect(() => void (isOnline && fetchStats(session)), [isOnline, refresh]);
  return asOf(useToday());
}
