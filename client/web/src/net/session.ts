// Requests and their answers, and the room that this tab goes back to after every reconnect.

import { batch, signal } from "@preact/signals";
import type * as Wire from "../protocol.gen";
import { forgetRoom, mirror, race } from "./mirror";
import { connect, link, probe, send } from "./socket";

type Unnumbered<T> = T extends { seq: number } ? Omit<T, "seq"> : never;
export type Request = Unnumbered<Wire.ClientMessage>;
export type Entry = Unnumbered<
  Wire.Create | Wire.Join | Wire.Watch | Wire.Solo | Wire.Quick | Wire.TakeChallenge
>;

interface Answers {
  list_rooms: Wire.Rooms;
  get_replay: Wire.Replay;
  make_challenge: Wire.Challenge;
  get_challenge: Wire.Challenge;
  get_stats: Wire.Stats;
  get_history: Wire.History;
  get_data: Wire.Data;
  erase_me: Wire.Done;
}
export type Query = Extract<Request, { type: keyof Answers }>;
export type AnswerTo<Q extends Query> = Answers[Q["type"]];

/** Why a request was refused, or why this tab was put out of its room. */
export interface Trouble {
  code: Wire.Error["code"] | Wire.Ejected["why"];
  reason: string;
}

interface Pending {
  message: Wire.ClientMessage;
  needsRoom: boolean;
  resolve(answer: never): void;
  reject(trouble: Trouble): void;
}

interface Visit {
  entry: Entry;
  seq: number;
  /** Room events are held until `entered`, so that the screen changes in one step. */
  held: Wire.ServerMessage[] | null;
  arrived?(code: string): void;
}

const RETRY_AFTER = 700;
const PROBE_AFTER = 1000;

/** The place that the mirror shows, as named by `placeOf`. */
export const place = signal<string | null>(null);
export const trouble = signal<Trouble | null>(null);
export const unanswered = signal(0);
/** Counts up at every entry, for what must be said again after a reconnect. */
export const arrivals = signal(0);

const pending = new Map<number, Pending>();
let lastSeq = 0;
let visit: Visit | null = null;

export const startSession = () => connect(receive);

export const ask = <Q extends Query>(query: Q) => request<AnswerTo<Q>>(query, false);
export const command = (message: Request) => request<Wire.Done>(message, true);

/** For what passes unstored, and may as well be lost in a gap. */
export function mention(message: Wire.Pick | Wire.Follow | Wire.React) {
  if (isInRoom()) send(message);
}

export function placeOf(entry: Entry): string {
  return `${entry.type} ${"code" in entry ? entry.code : "round" in entry ? entry.round : ""}`;
}

export const isHeadedFor = (entry: Entry) => !!visit && placeOf(visit.entry) === placeOf(entry);

/** Go to a room. `arrived` runs once, as the mirror changes. A refusal lands in `trouble`. */
export function enter(entry: Entry, arrived?: (code: string) => void) {
  endVisit(null);
  visit = { entry, seq: 0, held: [], arrived };
  knock();
}

/** Stop going back to the room, which the server has been or is being told. */
export function endVisit(why: Trouble | null) {
  visit = null;
  for (const [seq, each] of pending) if (each.needsRoom) settle(seq);
  trouble.value = why;
  if (why) place.value = null;
}

const isOnline = () => link.peek() === "online";
const isInRoom = () => isOnline() && visit?.held === null;
// A round of one's own has no more to tell once it is over, and asking for it after it has
// expired would start it anew.
const isSpent = () =>
  visit?.held === null && "round" in visit.entry && race.peek()?.phase === "over";

function request<Answer>(body: Request, needsRoom: boolean): Promise<Answer> {
  const seq = ++lastSeq;
  const message = { ...body, seq } as Wire.ClientMessage;
  return new Promise((resolve, reject) => {
    pending.set(seq, { message, needsRoom, resolve, reject });
    unanswered.value = pending.size;
    if (needsRoom ? isInRoom() : isOnline()) send(message);
    setTimeout(() => pending.has(seq) && probe(), PROBE_AFTER);
  });
}

function settle(seq: number) {
  const found = pending.get(seq);
  pending.delete(seq);
  unanswered.value = pending.size;
  return found;
}

function knock() {
  if (visit && isOnline()) {
    visit.held = [];
    visit.seq = ++lastSeq;
    send({ ...visit.entry, seq: visit.seq } as Wire.ClientMessage);
  }
}

function sendAgain(needingRoom: boolean) {
  for (const { message, needsRoom } of pending.values())
    if (needsRoom === needingRoom) send(message);
}

function receive(event: Wire.ServerMessage) {
  batch(() => {
    if (event.type === "welcome") {
      if (!isSpent()) knock();
      sendAgain(false);
    } else if (event.type === "error") {
      refused(event);
    } else if (event.type === "entered") {
      if (visit?.seq === event.seq) entered(visit, event);
    } else if ("seq" in event) {
      settle(event.seq)?.resolve(event as never);
    } else if (visit?.held) {
      if (event.type === "snapshot") visit.held = [];
      visit.held.push(event);
    } else if (visit && event.type === "ejected") {
      if (!isSpent()) endVisit({ code: event.why, reason: event.reason });
    } else if (visit) {
      mirror(event);
    }
  });
}

function refused({ seq, code, reason }: Wire.Error) {
  const willPass = code === "store_unavailable";
  if (visit && seq === visit.seq) {
    if (willPass) setTimeout(() => visit?.seq === seq && knock(), RETRY_AFTER);
    else endVisit({ code, reason });
  } else if (seq !== null) {
    const waiting = pending.get(seq);
    if (willPass && waiting) setTimeout(() => isOnline() && send(waiting.message), RETRY_AFTER);
    else settle(seq)?.reject({ code, reason });
  }
}

function entered(current: Visit, event: Wire.Entered) {
  const { entry, held, arrived } = current;
  current.entry = wayBack(entry, event.code);
  if (place.value !== placeOf(current.entry)) forgetRoom();
  for (const each of [...(held ?? []), event]) mirror(each);
  // An untouched solo round is not stored, so coming back to it means naming its cards.
  if (current.entry.type === "solo") current.entry.deal = race.value?.deal;
  current.held = null;
  current.arrived = undefined;
  lastSeq = Math.max(lastSeq, event.last_seq);
  place.value = placeOf(current.entry);
  arrivals.value++;
  sendAgain(true);
  arrived?.(event.code);
}

function wayBack(entry: Entry, code: string): Entry {
  if ("round" in entry) return { ...entry };
  return { type: entry.type === "watch" ? "watch" : "join", code };
}
