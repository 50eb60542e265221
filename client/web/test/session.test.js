import assert from "node:assert/strict";
import { test } from "node:test";
import { undo, undoable } from "../src/platform/undo";
import { entered, snapshot, startClient } from "./support";

const CLAIM = { type: "claim", cards: [0, 1, 2] };
const types = (messages) => messages.map(({ type }) => type);

function inRoom(t, request = { type: "create" }, view = snapshot()) {
  const client = startClient(t);
  client.session.join(request);
  client.server.emit(view, entered(client.server.received()[0].seq));
  return client;
}

function reconnect(server) {
  server.drop();
  server.welcome();
  return server.received();
}

test("a room shows in one step, once it is entered", (t) => {
  const { session, store, server } = startClient(t);
  const codes = [];
  session.join({ type: "create" }, { onJoined: (code) => codes.push(code) });
  server.emit(snapshot());
  assert.equal(store.room.value, null);
  server.emit(entered(server.received()[0].seq));
  assert.deepEqual([store.room.value.code, store.mySeat.value], ["K7QXM", 1]);
  server.emit(snapshot(), entered(reconnect(server)[0].seq));
  assert.deepEqual(codes, ["K7QXM"]);
});

test("after a drop the room is joined first, and a command is resent with its number", async (t) => {
  const { session, server } = inRoom(t);
  const answer = session.command(CLAIM);
  const [claim] = server.received();
  const [join, ...others] = reconnect(server);
  assert.deepEqual([join.type, join.code, others], ["join", "K7QXM", []]);
  server.emit(snapshot(), entered(join.seq));
  assert.deepEqual(server.received(), [claim]);
  server.emit({ type: "done", seq: claim.seq, outcome: "set" });
  assert.equal((await answer).outcome, "set");
  assert.equal(session.pendingCount.value, 0);
});

test("numbers go on from the seat's last, as after a reload", (t) => {
  const { session, server } = startClient(t);
  session.join({ type: "join", code: "K7QXM" });
  server.emit(snapshot(), entered(server.received()[0].seq, { last_seq: 40 }));
  session.command(CLAIM);
  assert.equal(server.received()[0].seq, 41);
});

test("a command is retried while the store is down, and rejected for other errors", async (t) => {
  const { session, server, pass } = inRoom(t);
  const answer = session.command(CLAIM);
  const [claim] = server.received();
  server.emit({ type: "error", seq: claim.seq, code: "store_unavailable", reason: "" });
  pass(700);
  assert.deepEqual(server.received(), [claim]);
  server.emit({ type: "error", seq: claim.seq, code: "not_racing", reason: "Too late." });
  await assert.rejects(answer, { code: "not_racing", reason: "Too late." });
});

test("a refused join gives its reason and is not repeated", (t) => {
  const { session, server } = startClient(t);
  const refusal = { code: "overloaded", reason: "Busy.", key: "overloaded" };
  session.join({ type: "quick" });
  server.emit({ type: "error", seq: server.received()[0].seq, ...refusal });
  assert.deepEqual(session.error.value, refusal);
  assert.deepEqual(reconnect(server), []);
});

test("a command for one room never reaches the next", (t) => {
  const { session, server } = inRoom(t);
  session.command(CLAIM);
  session.join({ type: "quick" });
  server.emit(snapshot(), entered(server.received().at(-1).seq));
  assert.deepEqual(server.received(), []);
});

test("whoever left or was ejected stays out", (t) => {
  const { session, store, server } = inRoom(t);
  session.leave();
  const sent = server.received();
  assert.deepEqual([types(sent), store.room.value], [["leave", "exit"], null]);
  server.emit({ type: "done", seq: sent[0].seq });
  assert.deepEqual(reconnect(server), []);
  session.join({ type: "create" });
  server.emit(snapshot(), entered(server.received()[0].seq));
  server.emit({ type: "ejected", why: "removed", reason: "" });
  assert.deepEqual([session.error.value.code, reconnect(server)], ["removed", []]);
});

test("a round of homework is joined again, unless it is over", (t) => {
  const view = snapshot({ race: { phase: "running" } });
  const { server } = inRoom(t, { type: "solo", round: "one" }, view);
  const [again] = reconnect(server);
  assert.equal(again.round, "one");
  server.emit(snapshot({ race: { phase: "over" } }), entered(again.seq));
  assert.deepEqual(reconnect(server), []);
});

test("leaving is sent again until it is answered, and ahead of the next room", (t) => {
  const { session, server } = inRoom(t);
  session.leave();
  session.join({ type: "solo", round: "one" });
  server.received();
  const sent = reconnect(server);
  assert.deepEqual([types(sent), sent[0].code], [["join", "leave", "solo"], "K7QXM"]);
  server.emit({ type: "done", seq: sent[1].seq });
  assert.deepEqual(types(reconnect(server)), ["solo"]);
});

test("a quick race that is abandoned on the way in gives its seat back", (t) => {
  const { session, store, server } = startClient(t);
  session.join({ type: "quick" }, { onJoined: assert.fail });
  session.abandon();
  const sent = server.received();
  server.emit(snapshot(), entered(sent[0].seq));
  assert.deepEqual([types(sent), store.room.value], [["quick", "leave", "exit"], null]);
});

test("the server is out of reach from when an answer is a second late until it comes", (t) => {
  const { session, server, pass } = inRoom(t);
  session.command(CLAIM);
  pass(999);
  assert.equal(session.reachable.value, true);
  pass(1);
  assert.equal(session.reachable.value, false);
  server.emit({ type: "done", seq: server.received()[0].seq });
  assert.equal(session.reachable.value, true);
});

test("a final action waits for an undo, and never reaches the next room", (t) => {
  const { session, server, pass } = inRoom(t);
  const giveUp = () => undoable("Giving up", () => session.command({ type: "give_up" }));
  giveUp();
  pass(2499);
  undo();
  pass(5000);
  assert.deepEqual(server.received(), []);
  giveUp();
  pass(2500);
  assert.deepEqual(types(server.received()), ["give_up"]);
  giveUp();
  session.join({ type: "create" });
  assert.deepEqual(types(server.received()), ["give_up", "create"]);
});

test("with no connection a press is refused, and a change that was sent is seen through", async (t) => {
  const { connection, session, server } = startClient(t);
  const [read, change] = [session.ask({ type: "get_data" }), session.ask({ type: "make_link" })];
  const withdrawal = new AbortController();
  session.query({ type: "list_rooms" }, withdrawal.signal);
  session.query({ type: "get_stats" });
  server.received();
  connection.reconnect();
  withdrawal.abort();
  await assert.rejects(read, { code: "offline" });
  await assert.rejects(session.ask({ type: "erase_me" }), { code: "offline" });
  connection.check();
  server.welcome();
  const resent = server.received();
  assert.deepEqual(types(resent), ["make_link", "get_stats"]);
  server.emit({ type: "link", seq: resent[0].seq });
  assert.equal((await change).type, "link");
});
