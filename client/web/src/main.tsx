// Makes the page's state, wires its parts together, and draws the app.

import "./platform/i18n/translatorGuard";
import { render } from "preact";
import { App } from "./app/App";
import { startEffects } from "./app/effects";
import { needScreensSoon } from "./app/lazy";
import { createClock } from "./net/clock";
import { createConnection } from "./net/connection";
import { ClientContext } from "./net/context";
import { createIdentity } from "./net/identity";
import { createRoomStore } from "./net/roomStore";
import { createSession } from "./net/session";
import { loadLanguage } from "./platform/i18n/language";
import "./ui/taps";
import "./base/theme.css";
import "./base/text.css";
import "./base/controls.css";

const store = createRoomStore();
const clock = createClock(store.lateBy);
const identity = createIdentity();
const connection = createConnection(`${location.origin.replace("http", "ws")}/ws`, identity, clock);
const session = createSession(connection, store, identity);
const client = { clock, identity, connection, store, session };

connection.start(session.receive);
startEffects(client);
// The catalog comes while the socket opens. English will do until it can be had.
const draw = () =>
  render(
    <ClientContext.Provider value={client}>
      <App />
    </ClientContext.Provider>,
    document.getElementById("app") as HTMLElement,
  );
loadLanguage().then(draw, draw).then(needScreensSoon);
