import { render } from "preact";
import { App } from "./app/App";
import { reloadWhenOutdated, returnForRaces } from "./app/upkeep";
import { startSession } from "./net/session";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/cards.css";
import "./styles/play.css";
import "./styles/pages.css";
import "./styles/room.css";
import "./styles/watch.css";

startSession();
reloadWhenOutdated();
returnForRaces();
render(<App />, document.getElementById("app") as HTMLElement);
