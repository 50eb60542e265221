// The session: numbered requests with their answers, and this tab's membership of one room.
//
// A request stays pending until it is answered, and is sent again after a reconnect. The server
// knows a repeat by its number. After each reconnect the session first joins its room again, and
// commands wait for that. The room's events go to the room store.

import { batch, computed, signal } from "@preact/signals";
import { type ApiError, offlineError } from "../platform/i18n/errors";
import { ownStored } from "../platform/storage/players";
import { matching } from "../platform/storage/storage";
import { commitAction } from "../platform/undo";
import type * as Wire from "../protocol.gen";
import type { Connection } from "./connection";
import type { Identity } from "./identity";
import type { RoomStore } from "./roomStore";

type Unnumbered<T> = T extends { seq: number } ? Omit<T, "seq"> : never;
export type Request = Unnumbered<Wire.ClientMessage>;
export type JoinRequest = Unnumbered<
  Wire.Create | Wire.Join | Wire.Watch | Wire.Solo | Wire.Quick | Wire.TakeChallenge
>;

interface Answers {
  list_rooms: Wire.Rooms;
  find_room: Wire.FoundRoom;
  get_replay: Wire.Replay;
  make_challenge: Wire.Challenge;
  get_challenge: Wire.Challenge;
  get_stats: Wire.Stats;
  upload_round: Wire.Uploaded;
  find_round: Wire.FoundRound;
  get_sets_taken: Wire.SetsTaken;
  get_history: Wire.History;
  get_data: Wire.Data;
  erase_me: Wire.Done;
  get_report: Wire.Report;
  share_report: Wire.Done;
  get_report_csv: Wire.ReportCsv;
  get_report_xlsx: Wire.ReportXlsx;
  get_progress: Wire.Progress;
  get_progress_csv: Wire.ReportCsv;
  get_progress_xlsx: Wire.ReportXlsx;
  read_code: Wire.Destination;
  get_matches: Wire.Matches;
  keep_room: Wire.RoomPage;
  get_room_page: Wire.RoomPage;
  change_code: Wire.RoomPage;
  delete_room: Wire.Done;
  remove_member: Wire.RoomPage;
  leave_kept_room: Wire.Done;
  ask_to_join: Wire.Done;
  answer_request: Wire.RoomPage;
  get_my_rooms: Wire.MyRooms;
  set_homework: Wire.ClassHomework;
  move_homework: Wire.ClassHomework;
  delete_homework: Wire.ClassHomework;
  get_class_homework: Wire.ClassHomework;
  get_homework: Wire.Homework;
  get_question: Wire.QuestionView;
  answer_question: Wire.QuestionView;
  save_learning: Wire.QuestionView;
  preview_names: Wire.NameList;
  get_cards: Wire.PupilCards;
  replace_card: Wire.PupilCards;
  get_roll: Wire.Roll;
  tap_name: Wire.Roll;
  add_own_name: Wire.Roll;
  create_class: Wire.ClassPage;
  get_class_page: Wire.ClassPage;
  configure_class: Wire.ClassPage;
  add_pupils: Wire.ClassPage;
  rename_pupil: Wire.ClassPage;
  merge_pupils: Wire.ClassPage;
  remove_pupil: Wire.ClassPage;
  start_lesson: Wire.ClassPage;
  end_lesson: Wire.ClassPage;
  free_name: Wire.ClassPage;
  correct_tap: Wire.ClassPage;
  make_link: Wire.Link;
  make_recovery: Wire.Recovery;
  check_link: Wire.LinkPreview;
  use_link: Wire.Done;
  get_devices: Wire.Devices;
  sign_out: Wire.Done;
  set_profile: Wire.Done;
}
export type Query = Extract<Request, { type: keyof Answers }>;
export type AnswerTo<Q extends Query> = Answers[Q["type"]];

interface Pending {
  message: Wire.ClientMessage;
  needsRoom: boolean;
  /** It is refused when the connection is lost, and not sent again. */
  givesUp?: boolean;
  resolve(answer: never): void;
  reject(error: ApiError): void;
}

/** At most one of these runs, once, in the same batch as the change that it tells of. */
export interface JoinHandlers {
  onJoined?(code: string): void;
  onRefused?(error: ApiError): void;
}

interface Membership {
  request: JoinRequest;
  seq: number;
  /** Room events wait here until `entered`, so that the screen changes in one step. */
  buffer: Wire.ServerMessage[] | null;
  handlers?: JoinHandlers;
  /** Why this tab is joining again, which says more than a refusal would. */
  ejection?: ApiError;
}

const RETRY_AFTER = 700;
const PING_AFTER = 1000;

/** Equal for two requests that lead to the same room in the same role. */
export function roomKey(request: JoinRequest): string {
  const id = "round" in request ? request.round : "code" in request ? request.code : "";
  return `${request.type} ${id}`;
}

function rejoinRequest(request: JoinRequest, code: string): JoinRequest {
  if ("round" in request) return { ...request };
  return { type: request.type === "watch" ? "watch" : "join", code };
}

export type Session = ReturnType<typeof createSession>;

export function createSession(
  { status, isOffline, storeIsUp, send, ping }: Connection,
  store: RoomStore,
  identity?: Identity,
) {
  /** The `roomKey` of what the room store holds. */
  const joined = signal<string | null>(null);
  /** Why the last join failed, or the membership ended. */
  const error = signal<ApiError | null>(null);
  const pendingCount = signal(0);
  /** Counts up at every join, so that unstored messages can be sent again after a reconnect. */
  const joinCount = signal(0);

  /** A command has been waiting for its answer for too long. */
  const overdue = signal(false);
  /** False as soon as there is reason to doubt that commands are getting through. */
  const reachable = computed(() => status.value === "online" && !overdue.value);
  /** A room that was left, until the server has heard so. It outlasts a reload. */
  const leaving = ownStored("sessionStorage", "leaving", matching(/^\w+$/));
  let leaveSeq = 0;

  const pending = new Map<number, Pending>();
  let lastSeq = 0;
  let membership: Membership | null = null;

  const isOnline = () => status.peek() === "online";
  const isInRoom = () => isOnline() && membership?.buffer === null;
  /** The `roomKey` of the room that this tab is in, or on its way into. */
  const memberOf = () => membership && roomKey(membership.request);
  // A finished round of homework or attempt is not joined again: once expired, that would start it anew.
  const isFinishedRound = () =>
    membership?.buffer === null &&
    "round" in membership.request &&
    store.race.peek()?.phase === "over";

  function join(request: JoinRequest, handlers?: JoinHandlers) {
    commitAction(); // It was meant for the room that is being left.
    endMembership(null);
    membership = { request, seq: 0, buffer: [], handlers };
    sendJoin();
    refuseIfOffline();
  }

  /** Give up the seat, or stop watching. A kept room's member stays one. */
  function leave() {
    const seated = store.mySeat.value !== null;
    if (seated) leaving.set(store.room.value?.code ?? "");
    if (seated && isInRoom()) sendLeave();
    exit();
  }

  /** Stop hearing from the room. A seat stays, and shows as away. */
  function exit() {
    send({ type: "exit", seq: ++lastSeq });
    endMembership(null);
    joined.value = null;
    store.clear();
  }

  /** Stop asking for a room. The seat that a quick race may be giving at this moment goes back. */
  function abandon() {
    if (membership?.request.type === "quick") sendLeave();
    exit();
  }

  /** Drop all that was meant for a player whom this device no longer is. */
  function reset() {
    leaving.set("");
    exit();
    for (const seq of pending.keys()) takePending(seq);
  }

  function sendLeave() {
    leaveSeq = ++lastSeq;
    send({ type: "leave", seq: leaveSeq, stay_member: true });
  }

  /** Only a seated socket can leave, so a new one sits down first. */
  function resendLeave() {
    const code = leaving.get();
    if (!code) return;
    send({ type: "join", code, name: "", takeover: false, seq: ++lastSeq });
    sendLeave();
  }

  /** Stop rejoining the room, and drop the commands that were meant for it. */
  function endMembership(why: ApiError | null) {
    membership = null;
    for (const [seq, each] of pending) if (each.needsRoom) takePending(seq);
    error.value = why;
    if (why) joined.value = null;
  }

  function submit<Answer>(body: Request, needsRoom: boolean, givesUp?: boolean): Promise<Answer> {
    const seq = ++lastSeq;
    const message = { ...body, seq } as Wire.ClientMessage;
    return new Promise((resolve, reject) => {
      pending.set(seq, { message, needsRoom, givesUp, resolve, reject });
      pendingCount.value = pending.size;
      if (needsRoom ? isInRoom() : isOnline()) send(message);
      setTimeout(() => {
        if (!pending.has(seq)) return;
        if (needsRoom) overdue.value = true;
        ping();
      }, PING_AFTER);
    });
  }

  /** Waits for the server for as long as it takes, unless it is withdrawn. */
  function query<Q extends Query>(request: Q, withdrawal?: AbortSignal) {
    const answer = submit<AnswerTo<Q>>(request, false);
    const seq = lastSeq;
    withdrawal?.addEventListener("abort", () => takePending(seq));
    return answer;
  }

  /**
   * For what someone is waiting on, as after a press. It is refused with no connection, and so
   * cannot take effect long after. A change that has been sent may have been made, and is seen through.
   */
  function ask<Q extends Query>(request: Q) {
    const givesUp = !isOnline() || /^(get|read)_/.test(request.type);
    const answer = submit<AnswerTo<Q>>(request, false, givesUp);
    refuseIfOffline();
    return answer;
  }

  function refuseIfOffline() {
    if (!isOffline.peek()) return;
    for (const [seq, { givesUp }] of pending) if (givesUp) takePending(seq)?.reject(offlineError());
    // A new room has no screen to wait on.
    if (membership?.request.type !== "create") return;
    const { handlers } = membership;
    endMembership(null);
    handlers?.onRefused?.(offlineError());
  }
  isOffline.subscribe(refuseIfOffline);

  function takePending(seq: number) {
    const found = pending.get(seq);
    pending.delete(seq);
    pendingCount.value = pending.size;
    if (found?.needsRoom) overdue.value = false;
    return found;
  }

  function sendJoin() {
    if (membership && isOnline()) {
      membership.buffer = [];
      membership.seq = ++lastSeq;
      const { request, seq } = membership;
      const avatar = request.type === "watch" ? undefined : identity?.savedAvatar()?.avatar;
      send({ ...request, avatar, seq } as Wire.ClientMessage);
    }
  }

  function resend(needingRoom: boolean) {
    for (const { message, needsRoom } of pending.values())
      if (needsRoom === needingRoom) send(message);
  }

  function receive(event: Wire.ServerMessage) {
    if ("seq" in event && event.seq === leaveSeq) {
      if (storeIsUp.peek()) leaving.set("");
    } else if (event.type === "welcome") {
      resendLeave();
      if (!isFinishedRound()) sendJoin();
      resend(false);
    } else if (event.type === "error") {
      onError(event);
    } else if (event.type === "entered") {
      if (membership?.seq === event.seq) onEntered(membership, event);
    } else if ("seq" in event) {
      takePending(event.seq)?.resolve(event as never);
    } else if (membership?.buffer) {
      if (event.type === "snapshot") membership.buffer = [];
      membership.buffer.push(event);
    } else if (membership && event.type === "ejected") {
      const ejection = { ...event, code: event.why };
      // The old code still lets a member in, and the answer has the new one.
      if (event.key === "code_changed") {
        membership.ejection = ejection;
        sendJoin();
      } else if (!isFinishedRound()) endMembership(ejection);
    } else if (membership) {
      store.apply(event);
    }
  }

  function onError({ type: _, seq, ...refusal }: Wire.Error) {
    const temporary = refusal.code === "store_unavailable";
    if (membership && seq === membership.seq) {
      if (temporary) {
        setTimeout(() => membership?.seq === seq && sendJoin(), RETRY_AFTER);
      } else {
        membership.handlers?.onRefused?.(refusal);
        endMembership(membership.ejection ?? refusal);
      }
    } else if (seq !== null) {
      const waiting = pending.get(seq);
      if (temporary && waiting) setTimeout(() => isOnline() && send(waiting.message), RETRY_AFTER);
      else takePending(seq)?.reject(refusal);
    }
  }

  function onEntered(current: Membership, event: Wire.Entered) {
    const { buffer, handlers } = current;
    const request = rejoinRequest(current.request, event.code);
    if (joined.value !== roomKey(request)) store.clear();
    for (const each of [...(buffer ?? []), event]) store.apply(each);
    membership = { request, seq: event.seq, buffer: null };
    if (event.code === leaving.get()) leaving.set("");
    lastSeq = Math.max(lastSeq, event.last_seq);
    joined.value = roomKey(request);
    joinCount.value++;
    resend(true);
    handlers?.onJoined?.(event.code);
  }

  return {
    joined,
    error,
    pendingCount,
    joinCount,
    reachable,
    join,
    leave,
    exit,
    reset,
    abandon,
    isLeaving: () => leaving.get() !== "",
    /** The request for a room that is still unanswered and has handlers waiting on it. */
    awaited: () => membership?.handlers && membership.request,
    memberOf,
    isMemberOf: (request: JoinRequest) => memberOf() === roomKey(request),
    query,
    ask,
    command: (request: Request) => submit<Wire.Done>(request, true),
    /** For what the server neither stores nor answers. It is dropped while out of the room. */
    sendUnstored(message: Wire.Pick | Wire.Follow | Wire.React) {
      if (isInRoom()) send(message);
    },
    receive: (event: Wire.ServerMessage) => batch(() => receive(event)),
  };
}
