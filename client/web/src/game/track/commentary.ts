// Calls a race: what is worth saying about the step from one order of runs to the next.

import { isSeen } from "../../net/roomStore";
import { targetOf } from "../../platform/i18n/format";
import { FORMATS, type Rules, type RunView } from "../../protocol.gen";
import { attending } from "../review/standings";
import { isOpenEnded, shareOf } from "./course";
import { isLarge, LEADERS, placeIn } from "./lanes";

/** From the least news to the greatest. */
const KINDS = ["overtakes", "level", "leads", "one_left", "finishes", "close_finish"] as const;

/** No call follows another sooner than this, unless it is greater news. */
export const PAUSE = 3000;
const CLOSE_FINISH = 1500;
/** Shares of unequal targets are seldom equal. */
const LEVEL = 0.03;

export interface Call {
  kind: (typeof KINDS)[number];
  seat: number;
  /** Who was passed, drawn level with, or narrowly beaten. */
  rival?: number;
  /** A finisher's, unless it is the last. */
  place?: number;
  /** The winning margin of a close finish. */
  margin?: number;
}

type Order = readonly RunView[];

export interface Commentary {
  order: Order;
  /** The latest call, for as long as it is true. */
  call: Call | null;
  calledAt: number;
  /** How great that call was. It counts for the pause even once the call is untrue. */
  weight: number;
}

export const openCommentary = (order: Order): Commentary => ({
  order,
  call: null,
  calledAt: -Infinity,
  weight: 0,
});

const weightOf = (call: Call) => KINDS.indexOf(call.kind);
const setsIn = (order: Order) => order.reduce((sum, run) => sum + run.sets, 0);

export function comment(was: Commentary, order: Order, rules: Rules, now: number): Commentary {
  // A replay was wound back.
  if (setsIn(order) < setsIn(was.order)) return openCommentary(order);
  const [call] = callsOf(was.order, attending(order), rules).sort(
    (a, b) => weightOf(b) - weightOf(a),
  );
  if (call && (now >= was.calledAt + PAUSE || weightOf(call) > was.weight))
    return { order, call, calledAt: now, weight: weightOf(call) };
  return { ...was, order, call: was.call && holds(was.call, order, rules) ? was.call : null };
}

function callsOf(before: Order, after: Order, rules: Rules): Call[] {
  const named = isLarge(after.length) ? after.slice(0, LEADERS) : after;
  const [first, second] = after;
  if (!first || !second) return [];
  return named.flatMap((run, index): Call[] => {
    const { seat } = run;
    const from = before.findIndex((each) => each.seat === seat);
    const old = before[from];
    if (!old || run.removed || !isSeen(run)) return [];
    if (run.time !== null) {
      // A shared table ends for everyone at once, so no margin tells how close it was.
      if (old.time !== null || FORMATS[rules.format].one_table) return [];
      const margin = (second.time ?? Infinity) - (first.time ?? -Infinity);
      if (index < 2 && margin <= CLOSE_FINISH)
        return [{ kind: "close_finish", seat: first.seat, rival: second.seat, margin }];
      return [
        {
          kind: "finishes",
          seat,
          place: index + 1 < after.length ? placeIn(after, run) : undefined,
        },
      ];
    }
    if (run.sets === old.sets) return [];

    const passed = before.slice(0, from).find((each) => each.seat === named[index + 1]?.seat);
    const rival = index ? first : second;
    const calls: (Call | false | undefined)[] = [
      { kind: "one_left", seat },
      (from > 0 || !old.sets) && { kind: "leads", seat },
      from > 0 && { kind: "level", seat, rival: rival.seat },
      passed && passed.sets > 0 && { kind: "overtakes", seat, rival: passed.seat },
    ];
    return calls.filter((call): call is Call => !!call && holds(call, after, rules));
  });
}

function holds({ kind, seat, rival }: Call, order: Order, rules: Rules): boolean {
  if (kind === "finishes" || kind === "close_finish") return true;
  const [run, other] = [seat, rival].map((each) => order.find((run) => run.seat === each));
  const [first] = order;
  if (!run || !first || run.removed || run.status === "gave_up") return false;
  const isUndecided = first.time === null && run.status === "racing";
  if (kind === "leads") return run === first;
  if (kind === "one_left")
    return isUndecided && !isOpenEnded(rules) && targetOf(rules, run.terms) === run.sets + 1;
  if (!other) return false;
  if (kind === "overtakes") return order.indexOf(run) < order.indexOf(other);
  const gap = shareOf(first, rules) - Math.min(shareOf(run, rules), shareOf(other, rules));
  // At one set each, being level is no news yet.
  return isUndecided && other.status === "racing" && gap < LEVEL && run.sets + other.sets > 2;
}
