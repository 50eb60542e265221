// The table of a solo round. It stands in for the server: it answers the same commands, fills a
// room store of its own and keeps the round's clock, so one playing screen serves both.

import { batch, computed, signal, untracked } from "@preact/signals";
import { boardOf, claim, giveUp, hint, type Run, start } from "../../engine/run";
import type { Client } from "../../net/context";
import { bySeat, createRoomStore } from "../../net/roomStore";
import type { Request } from "../../net/session";
import { refusalOf } from "../../platform/i18n/errors";
import { steadyTime } from "../../platform/steadyTime";
import { BEAT, type Done, MAX_HINTS, MAX_MISSES, RUN_REFUSALS } from "../../protocol.gen";
import { adopt, hasSeen, heldRound, hold, untouched } from "./held";
import { after, elapsed, type HeldRound, isRunning, limitOf, paused, runOf, timed } from "./round";
import { serverTime, today } from "./today";
import { raceOf, runViewOf, SEAT } from "./views";

export type SoloTable = ReturnType<typeof createTable>;

/** The one on the screen, for the dialogs that open over it. */
export const shownTable = signal<SoloTable | null>(null);

/** `blank` is the round as it is before it is begun. */
export function createTable(real: Client, blank: HeldRound) {
  const unbegun = signal(blank);
  const round = computed(() => heldRound(blank.id) ?? unbegun.value);
  const run = computed(() => runOf(round.value));
  const store = createRoomStore();
  const ownTab = () => real.identity.credentials().tab;
  const save = (next: HeldRound) => hold({ ...next, tab: ownTab() });

  /** Cards that are face down or covered are not on the page at all. */
  function show() {
    const { started_at, face_down, paused, over } = round.value;
    const isCovered = started_at ? paused : face_down;
    // An untouched table shows the scan that brought any extra cards, though nothing waits for it.
    const laid = started_at ? run.value : start(run.value, 0, true);
    const update = { race: raceOf(round.value), runs: [runViewOf(run.value)] };
    batch(() => {
      untracked(() => store.apply({ type: "update", ...update }));
      store.boards.value = bySeat(isCovered ? [] : [boardOf(laid, over)]);
      store.mySeat.value = SEAT;
    });
  }

  function begin() {
    const was = round.value;
    if (was.started_at) return;
    untouched.set({ ...untouched.get(), [was.slot]: undefined });
    save({
      ...was,
      started_at: serverTime(),
      time: was.face_down ? -BEAT : 0,
      at: steadyTime(),
      seen: was.seen || hasSeen(was),
      late: !!was.day && was.day !== today(),
    });
  }

  function judge(request: Request, now: number): [outcome: string, next: Run] {
    if (request.type === "give_up") return ["ok", giveUp(run.value, now)];
    if (round.value.paused) return ["ok", run.value];
    if (request.type === "claim") return claim(run.value, request.cards, now);
    return request.type === "hint" ? hint(run.value, request.picks ?? [], now) : ["ok", run.value];
  }

  async function command(request: Request): Promise<Done> {
    begin();
    const [outcome, next] = judge(request, elapsed(round.value));
    if (outcome === "too_many_misses") throw refusalOf(RUN_REFUSALS[outcome], { most: MAX_MISSES });
    if (outcome === "too_many_hints") throw refusalOf(RUN_REFUSALS[outcome], { most: MAX_HINTS });
    if (next !== run.value && !round.value.over) save(after(round.value, next));
    return { type: "done", seq: 0, outcome: outcome as Done["outcome"] };
  }

  show();
  const laidAt = performance.now();
  const client: Client = {
    ...real,
    store,
    clock: {
      ...real.clock,
      now: () => (round.value.started_at ? elapsed(round.value) : performance.now() - laidAt),
      runs: () => !round.value.paused && !round.value.over,
    },
    session: { ...real.session, command, reachable: computed(() => true) },
  };

  return {
    id: blank.id,
    round,
    run,
    client,
    show,
    begin,
    pause: () => isRunning(round.value) && save(paused(round.value)),
    resume: () =>
      round.value.paused && save({ ...round.value, paused: false, left: false, at: steadyTime() }),
    endIfTimeIsUp() {
      const now = round.value;
      if (isRunning(now) && elapsed(now) >= limitOf(now)) save({ ...timed(now), over: true });
    },
    /** So that a clock which is set back while the page is closed is noticed. */
    noteTime() {
      const now = round.value;
      if (isRunning(now) && now.tab === ownTab()) save(timed(now));
    },
    /** Ask whether its deal has been met on another device, or has a challenge. */
    async lookUp() {
      const { id, deal, day, slot, started_at } = round.value;
      const asked = { type: "find_round", deal, round: started_at ? id : undefined } as const;
      const found = await real.session.query(asked).catch(() => null);
      if (!found) return;
      const face_down = !!(day || found.challenged);
      batch(() => {
        unbegun.value = { ...blank, face_down, seen: !!(found.seen || found.round) };
        adopt(found, slot);
      });
    },
  };
}
