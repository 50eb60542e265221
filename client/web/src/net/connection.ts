// The one websocket: opening it, noticing that it has died, and reconnecting with backoff.

import { decode, encode } from "@msgpack/msgpack";
import { computed, signal } from "@preact/signals";
import {
  type ClientMessage,
  type Network,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Welcome,
} from "../protocol.gen";
import type { Clock } from "./clock";
import type { Identity } from "./identity";

const PING_EVERY = 10_000;
const REPLY_TIMEOUT = 2500;
const FIRST_PINGS = 5;
// A node that cannot read a room closes the socket just after `welcome`, so `welcome` alone is no
// success. The backoff starts over only after a connection that lasted this long.
const STABLE_AFTER = 5000;
const SEAT_LOST = 4000;
const UNSUPPORTED_PROTOCOL = 4100;
const SIGNED_OUT = 4101;

export type Connection = ReturnType<typeof createConnection>;

export function createConnection(url: string, identity: Identity, clock: Clock) {
  const status = signal<"connecting" | "online" | "lost" | "outdated">("connecting");
  const isOffline = computed(() => status.value === "lost");
  const storeIsUp = signal(true);
  const welcome = signal<Welcome | null>(null);
  /** Only a server on a local network sends this. */
  const network = signal<Network | null>(null);

  /** This device was signed out, or its player erased. `StartOver` takes it from there. */
  const ending = signal<{ erasedAt?: number } | null>(null);

  let socket: WebSocket | undefined;
  let listener: (message: ServerMessage) => void;
  let failures = 0;
  let pingsWanted = 0;
  let helloAt = 0;
  let replyTimer: number | undefined;
  let retryTimer: number | undefined;

  function start(onMessage: typeof listener) {
    listener = onMessage;
    open();
    setInterval(ping, PING_EVERY);
  }

  function send(message: ClientMessage) {
    if (socket?.readyState === WebSocket.OPEN) {
      socket.send(encode(message, { ignoreUndefined: true }));
    }
  }

  /** Reconnects unless some message comes back in time. */
  function ping() {
    if (status.peek() !== "online") return;
    send({ type: "ping", sent: Math.round(performance.now()) });
    replyTimer ??= setTimeout(reconnect, REPLY_TIMEOUT + 4 * clock.roundTrip());
  }

  /** Test the socket, or skip the wait for a new one. */
  function check() {
    if (socket) ping();
    else if (status.peek() !== "outdated") open();
  }

  function reconnect() {
    if (status.peek() === "online" && performance.now() - helloAt > STABLE_AFTER) failures = 0;
    close();
    status.value = "lost";
    // Quick at first, since another node may be ready. Jitter keeps a class from coming all at once.
    const backoff = Math.min(100 * 2 ** failures++, 2000);
    retryTimer = setTimeout(open, backoff * (0.5 + Math.random() / 2));
  }

  function close() {
    clearTimeout(retryTimer);
    clearTimeout(replyTimer);
    replyTimer = undefined;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      socket = undefined;
    }
  }

  function end(erasedAt?: number) {
    close();
    ending.value = { erasedAt };
  }

  function open() {
    close();
    socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    replyTimer = setTimeout(reconnect, REPLY_TIMEOUT * Math.min(2 + failures, 6));
    socket.onopen = () => {
      helloAt = performance.now();
      const erased_at = identity.erasedAt;
      send({ type: "hello", protocol: PROTOCOL_VERSION, ...identity.credentials(), erased_at });
    };
    socket.onmessage = ({ data }) => receive(decode(data) as ServerMessage);
    socket.onclose = ({ code }) => {
      if (code === SEAT_LOST) identity.renewTabId();
      if (code === SIGNED_OUT) return end();
      if (code !== UNSUPPORTED_PROTOCOL) return reconnect();
      close();
      status.value = "outdated";
    };
  }

  function receive(message: ServerMessage) {
    clearTimeout(replyTimer);
    replyTimer = undefined;
    if (message.type === "welcome") {
      clock.addSample(helloAt, message.now);
      pingsWanted = FIRST_PINGS;
      status.value = "online";
      storeIsUp.value = true;
      network.value = null;
      welcome.value = message;
      ping();
    } else if (message.type === "pong") {
      clock.addSample(message.sent, message.now);
      if (--pingsWanted > 0) ping();
    } else if (message.type === "health") {
      storeIsUp.value = message.ok;
    } else if (message.type === "network") {
      network.value = message;
    } else if (message.type === "erased") {
      end(message.at);
    }
    listener(message);
  }

  return {
    status,
    isOffline,
    storeIsUp,
    welcome,
    network,
    ending,
    end,
    start,
    send,
    ping,
    check,
    reconnect,
  };
}
