// A held round in the shapes that the server sends for a race, which are what the screens draw.

import type { Run } from "../../engine/run";
import { unseenRun } from "../../net/roomStore";
import type { RaceView, RunView } from "../../protocol.gen";
import { type HeldRound, rulesOf } from "./round";

export const SEAT = 1;

export const raceOf = (round: HeldRound): RaceView => ({
  number: 1,
  rules: rulesOf(round),
  phase: round.over ? "over" : round.started_at ? "running" : "waiting",
  starts_at: round.started_at ? 0 : null,
  cutoff_at: null,
  ended_at: round.over ? round.time : null,
  end_reason: null,
  called_off: false,
  known_deal: false,
  deal: round.day && !round.started_at ? null : round.deal,
  day: round.day,
  replay: round.counted?.replay ?? null,
  ends_at: round.started_at && round.seconds ? round.seconds * 1000 : null,
  lopsided: false,
  round: 0,
  late_by: 0,
  racers: [SEAT],
  racing: 0,
});

export const runViewOf = ({ status, times, misses, hints }: Run): RunView => ({
  ...unseenRun(SEAT),
  status,
  sets: times.length,
  misses,
  hints,
  times,
  time: status === "finished" ? (times.at(-1) ?? null) : null,
  standing: [],
  scores: times.map((_, index) => index + 1),
});
