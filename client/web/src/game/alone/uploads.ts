// Hands the held rounds to the server, the earliest first, and notes what it made of each.

import { effect, signal, untracked } from "@preact/signals";
import type { Client } from "../../net/context";
import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { saveRound } from "../../platform/storage/unfinishedRounds";
import type { SoloRound } from "../../protocol.gen";
import { showToast } from "../../ui/toast";
import { heard } from "./heard";
import { adopt, heldRound, heldRounds, hold, toFetch } from "./held";
import { type HeldRound, howFar, limitOf, timed } from "./round";
import { fetchStats } from "./stats";
import { shownTable } from "./table";

const FIRST_WAIT = 2000;
const LONGEST_WAIT = 60_000;
/** These say nothing against the round. A node of an earlier release finds it `malformed`. */
const PASSING: readonly ApiError["code"][] = [
  "rate_limited",
  "overloaded",
  "internal",
  "newer_data",
  "malformed",
];

/** The server hears of every beginning, and of each step in a daily puzzle, for other devices. */
const stageOf = (round: HeldRound) => (round.day ? howFar(round) : 0);

function asSent(held: HeldRound): SoloRound {
  const { id, deal, started_at, moves, seconds, day, ...rest } = timed(held);
  const { pauses, paused, face_down, seen, late } = rest;
  // Whether it has run out or was left is for this browser to say.
  const time = held.over ? held.time : Math.min(rest.time, limitOf(held) - 1);
  return { id, deal, started_at, time, moves, seconds, day, pauses, paused, face_down, seen, late };
}

export function keepUploading(client: Client) {
  const { connection, identity, session } = client;
  /** Not stored with the rounds, since that write could undo another tab's move. */
  const stagesSent = new Map<string, number>();
  /** When an upload of a deal last failed. It then waits behind others, so that it holds up none. */
  const failedAt = new Map<string, number>();
  const turnOf = ({ deal }: HeldRound) => failedAt.get(deal) ?? 0;
  const isBusy = signal(false);
  let wait = FIRST_WAIT;
  let owesStats = !heard.peek();

  const isDue = (round: HeldRound) =>
    round.over ? !round.counted && !round.refusal : stagesSent.get(round.id) !== stageOf(round);

  async function upload(round: HeldRound) {
    const who = { name: identity.savedName(), avatar: identity.savedAvatar()?.avatar };
    // It may have been dropped meanwhile, with its player.
    const note = (verdict: Partial<HeldRound>) =>
      round.over && heldRound(round.id) && hold({ ...round, ...verdict });
    try {
      const answer = await session.query({ type: "upload_round", round: asSent(round), ...who });
      note({ counted: answer.counted ?? undefined, seen: answer.seen });
      owesStats ||= !!round.over;
      if (round.over && !answer.counted) throw { code: "internal" };
    } catch (error) {
      const refusal = error as ApiError;
      if (PASSING.includes(refusal.code)) {
        failedAt.set(round.deal, performance.now());
        await new Promise((done) => setTimeout(done, wait));
        wait = Math.min(2 * wait, LONGEST_WAIT);
        return;
      }
      note({ refusal });
      if (round.over && heldRound(round.id) && shownTable.peek()?.id !== round.id)
        showToast(t("A round could not be counted. My stats says why."));
    }
    wait = FIRST_WAIT;
    stagesSent.set(round.id, stageOf(round));
  }

  /** An earlier release played alone on the server. The first upload closes that room. */
  async function fetchOld([slot, id]: [string, string]) {
    const found = await session.query({ type: "find_round", round: id }).catch(() => null);
    if (found) {
      adopt(found, slot);
      saveRound(slot, id, true);
    }
    toFetch.value = toFetch.peek().filter(([, each]) => each !== id);
  }

  function nextJob() {
    const [old] = toFetch.value;
    const [due] = heldRounds.value.filter(isDue).sort((a, b) => turnOf(a) - turnOf(b));
    if (old) return () => fetchOld(old);
    if (due) return () => upload(due);
    if (!owesStats || !heldRounds.value.length) return null;
    owesStats = false;
    return () => fetchStats(session);
  }

  effect(() => {
    // What was asked for a player who is gone gets no answer.
    if (connection.ending.value) isBusy.value = false;
    if (isBusy.value || connection.ending.value || connection.status.value !== "online") return;
    const job = nextJob();
    if (!job) return;
    isBusy.value = true;
    untracked(job).finally(() => {
      isBusy.value = false;
    });
  });
}
