// The one websocket: opening it, noticing that it has died, and opening it again.

import { decode, encode } from "@msgpack/msgpack";
import { signal } from "@preact/signals";
import {
  type ClientMessage,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Welcome,
} from "../protocol.gen";
import { roundTrip, takeReading } from "./clock";
import { currentTab, currentToken, renameTab } from "./identity";

const PING_EVERY = 10_000;
const PATIENCE = 2500;
const FIRST_PINGS = 5;
const SEAT_LOST = 4000;
const UNSUPPORTED_PROTOCOL = 4100;

export const link = signal<"connecting" | "online" | "lost" | "outdated">("connecting");
export const storeIsUp = signal(true);
export const welcome = signal<Welcome | null>(null);

let socket: WebSocket | undefined;
let receive: (message: ServerMessage) => void;
let failures = 0;
let pingsWanted = 0;
let helloAt = 0;
let verdictOnSilence: number | undefined;
let retry: number | undefined;

export function connect(onMessage: typeof receive) {
  receive = onMessage;
  open();
  setInterval(probe, PING_EVERY);
  // A socket can die during sleep with no close event, so test it on every sign of waking.
  const wake = () => (socket ? probe() : link.peek() !== "outdated" && open());
  addEventListener("online", wake);
  addEventListener("pageshow", wake);
  addEventListener("offline", probe);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
}

export function send(message: ClientMessage) {
  if (socket?.readyState === WebSocket.OPEN) {
    socket.send(encode(message, { ignoreUndefined: true }));
  }
}

/** Ask for a sign of life, and start over if none comes. */
export function probe() {
  if (link.peek() !== "online") return;
  send({ type: "ping", sent: Math.round(performance.now()) });
  verdictOnSilence ??= setTimeout(reconnect, PATIENCE + 4 * roundTrip());
}

export function reconnect() {
  abandon();
  link.value = "lost";
  // At once at first, since another node may be ready. The spread keeps a class from stampeding.
  retry = setTimeout(open, Math.min(100 * 2 ** failures++, 2000) * (0.5 + Math.random() / 2));
}

function abandon() {
  clearTimeout(retry);
  clearTimeout(verdictOnSilence);
  verdictOnSilence = undefined;
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
  }
}

function open() {
  abandon();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.binaryType = "arraybuffer";
  verdictOnSilence = setTimeout(reconnect, PATIENCE * Math.min(2 + failures, 6));
  socket.onopen = () => {
    helloAt = performance.now();
    send({ type: "hello", protocol: PROTOCOL_VERSION, token: currentToken(), tab: currentTab() });
  };
  socket.onmessage = ({ data }) => take(decode(data) as ServerMessage);
  socket.onclose = ({ code }) => {
    if (code === SEAT_LOST) renameTab();
    if (code !== UNSUPPORTED_PROTOCOL) return reconnect();
    abandon();
    link.value = "outdated";
  };
}

function take(message: ServerMessage) {
  clearTimeout(verdictOnSilence);
  verdictOnSilence = undefined;
  if (message.type === "welcome") {
    takeReading(helloAt, message.now);
    failures = 0;
    pingsWanted = FIRST_PINGS;
    link.value = "online";
    storeIsUp.value = true;
    welcome.value = message;
    probe();
  } else if (message.type === "pong") {
    takeReading(message.sent, message.now);
    if (--pingsWanted > 0) probe();
  } else if (message.type === "health") {
    storeIsUp.value = message.ok;
  }
  receive(message);
}
