// The real connection, session and room store, on a fake socket and fake timers.

import { decode, encode } from "@msgpack/msgpack";
import { createClock } from "../src/net/clock";
import { createConnection } from "../src/net/connection";
import { createRoomStore } from "../src/net/roomStore";
import { createSession } from "../src/net/session";

/** Replaces the timers until the test ends. Returns a function that lets time pass. */
function fakeTime(t) {
  const timers = new Map();
  let [now, lastId] = [0, 0];
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "setInterval", () => 0);
  t.mock.method(globalThis, "clearTimeout", (id) => timers.delete(id));
  t.mock.method(globalThis, "setTimeout", (run, delay) => {
    timers.set(++lastId, { run, at: now + delay });
    return lastId;
  });
  return (milliseconds) => {
    for (const end = now + milliseconds; now < end; ) {
      now++;
      for (const [id, { run, at }] of timers) if (at <= now && timers.delete(id)) run();
    }
  };
}

export function startClient(t) {
  const pass = fakeTime(t);
  const sockets = [];
  let sent = [];
  const emit = (...events) => {
    for (const event of events) sockets.at(-1).onmessage({ data: encode(event) });
  };
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    constructor() {
      sockets.push(this);
    }
    send(data) {
      sent.push(decode(data));
    }
    close() {}
  };
  const identity = { credentials: () => ({ token: "token", tab: "tab" }), renewTabId() {} };
  const connection = createConnection("ws://test/ws", identity, createClock());
  const store = createRoomStore();
  const session = createSession(connection, store);
  connection.start(session.receive);

  const server = {
    emit,
    welcome() {
      sockets.at(-1).onopen();
      emit({ type: "welcome", now: 0 }, { type: "health", ok: true });
    },
    /** Closes the socket. Returns how long the client waited before it opened the next. */
    drop(code = 1006) {
      const [count, from] = [sockets.length, performance.now()];
      sockets.at(-1).onclose({ code });
      while (sockets.length === count && performance.now() - from < 10_000) pass(1);
      return performance.now() - from;
    },
    /** What the client has sent since the last call, without the greeting and pings. */
    received() {
      const messages = sent.filter(({ type }) => type !== "hello" && type !== "ping");
      sent = [];
      return messages;
    },
  };
  server.welcome();
  return { connection, session, store, server, pass };
}

export const seat = (number, more) => ({
  seat: number,
  name: `Racer ${number}`,
  kind: "human",
  presence: "here",
  ...more,
});

export const run = (number, more) => ({ seat: number, status: "racing", sets: 0, ...more });

export const snapshot = ({ room, race, ...more } = {}) => ({
  type: "snapshot",
  room: { code: "K7QXM", kind: "hosted", host: 1, spectators: "tables", watching: 0, ...room },
  race: { number: 1, phase: "running", ...race },
  seats: [seat(1), seat(2)],
  runs: [run(1), run(2)],
  ...more,
});

export const entered = (seq, more) => ({
  type: "entered",
  seq,
  code: "K7QXM",
  seat: 1,
  last_seq: 0,
  ...more,
});
