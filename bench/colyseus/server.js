// The same race as a Colyseus room, kept in memory only. Standings are schema state. A table is
// secret, so it travels in messages, and a verdict does not wait for the next patch.
// Racers who have finished watch the two leaders' tables and picks.

import { Room, Server } from "@colyseus/core";
import { MapSchema, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { isSet, shuffledDeck, Table } from "./table.js";

const COUNTDOWN = 3000;
const DEAL_LEAD = 500;
const COOLDOWN = 800;
const TABLES_WATCHED = 2;

const Run = schema({ name: "string", sets: "uint8", misses: "uint16", time: "uint32", place: "uint8" });
const Race = schema({ phase: "string", startsAt: "float64", runs: { map: Run } });

class RaceRoom extends Room {
  onCreate() {
    this.state = new Race({ phase: "lobby", runs: new MapSchema() });
    this.onMessage("start", (client, { goal }) => this.start(client, goal));
    this.onMessage("claim", (client, claim) => this.claim(client, claim));
    this.onMessage("pick", (client, { cards }) => this.pick(client, cards));
    this.onMessage("ping", (client, { sent }) => client.send("pong", { sent, now: Date.now() }));
  }

  onJoin(client) {
    const run = new Run({ name: `Racer ${this.clients.length}` });
    client.userData = { seat: this.clients.length, run, table: null, picks: [], racing: false, readyAt: 0 };
    this.state.runs.set(client.sessionId, run);
    client.send("seated", client.userData.seat);
  }

  onLeave(client) {
    this.state.runs.delete(client.sessionId);
  }

  start(host, goal) {
    if (host !== this.clients[0] || this.state.phase === "running") return;
    const deck = shuffledDeck();
    const startsAt = Date.now() + COUNTDOWN;
    this.goal = goal;
    this.finishers = [];
    this.state.assign({ phase: "running", startsAt });
    for (const { userData: racer } of this.clients) {
      Object.assign(racer, { table: new Table(racer.seat, deck, startsAt), racing: true, readyAt: startsAt });
      racer.run.assign({ sets: 0, misses: 0, time: 0, place: 0 });
    }
    setTimeout(() => {
      for (const client of this.clients) client.send("table", client.userData.table?.view());
    }, COUNTDOWN - DEAL_LEAD);
  }

  pick({ userData: racer }, cards) {
    if (!racer.racing || !Array.isArray(cards) || cards.length > 2 || !racer.table.holds(cards)) return;
    racer.picks = cards;
    for (const watcher of this.watchersOf(racer)) watcher.send("picks", { seat: racer.seat, cards });
  }

  claim(client, { seq, cards }) {
    const racer = client.userData;
    const { run, table } = racer;
    if (!racer.racing || !Array.isArray(cards) || cards.length !== 3 || !table.holds(cards)) {
      client.send("refused", { seq });
      return;
    }
    const now = Date.now();
    const wait = Math.max(racer.readyAt, table.faceUpAt(cards)) - now;
    if (wait > 0) {
      setTimeout(() => this.claim(client, { seq, cards }), wait);
      return;
    }
    racer.picks = [];
    const outcome = isSet(cards) ? "set" : "miss";
    if (outcome === "set") {
      table.take(cards, now);
      run.sets++;
    } else {
      racer.readyAt = now + COOLDOWN;
      run.misses++;
    }
    client.send("verdict", { seq, outcome, table: table.view() });
    for (const watcher of this.watchersOf(racer)) watcher.send("table", table.view());
    if (table.exhausted || (this.goal > 0 && run.sets === this.goal)) this.finish(client, now);
  }

  watchersOf(racer) {
    return this.finishers.length > 0 && this.leaders().includes(racer) ? this.finishers : [];
  }

  leaders() {
    const racing = this.clients.map((client) => client.userData).filter((racer) => racer.racing);
    return racing.sort((a, b) => b.run.sets - a.run.sets).slice(0, TABLES_WATCHED);
  }

  finish(client, now) {
    client.userData.racing = false;
    client.userData.run.assign({ time: now - this.state.startsAt, place: this.finishers.push(client) });
    if (this.leaders().length === 0) {
      this.state.phase = "over";
      this.clients[0].send("over");
    }
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("race", RaceRoom);
await server.listen(0, "127.0.0.1");
console.log(`Colyseus is at http://127.0.0.1:${transport.server.address().port}`);
