// From the address to a screen, with what shows over every screen.

import { Patterns } from "../cards/Face";
import { link, storeIsUp, welcome } from "../net/socket";
import { Solo, Today } from "../solo/Solo";
import { Problem } from "../ui/Problem";
import { menuIsOpen } from "../ui/Screen";
import { toast } from "../ui/toast";
import { later } from "./later";
import { route } from "./router";

const PAGES = new Map<string, "Join" | "QuickRace" | "Help" | "Stats" | "Days">([
  ["join", "Join"],
  ["quick", "QuickRace"],
  ["help", "Help"],
  ["stats", "Stats"],
  ["days", "Days"],
]);

function screenAt(path: string) {
  const [first = "", second = "", ...rest] = path.split("/").filter(Boolean).map(decoded);
  const [name, id] = [first.toLowerCase(), second.slice(0, 200)];
  const page = PAGES.get(name);
  if (!id) {
    if (!name) return <Solo />;
    if (name === "daily") return <Today />;
    if (page) {
      return later((screens) => {
        const Page = screens[page];
        return <Page />;
      });
    }
  } else if (!rest.length) {
    if (name === "d") return <Solo deal={id} />;
    if (name === "daily") return <Solo day={id} />;
    if (name === "r" || name === "w")
      return later(({ Room }) => <Room typed={id} seated={name === "r"} />);
    if (name === "replay") return later(({ Replay }) => <Replay key={id} id={id} />);
    if (name === "c") return later(({ Challenge }) => <Challenge key={id} id={id} />);
  }
  const reason = `There is no page at ${decoded(path).slice(0, 60)}. The link may be mistyped or cut short.`;
  return (
    <Problem trouble={{ code: "not_found", reason }}>
      <a class="button primary" href="/join">
        Enter a room code
      </a>
    </Problem>
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function Outage() {
  let text = "";
  if (link.value === "outdated") text = "The server has been updated. Reload this page to go on.";
  else if (link.value === "lost")
    text = welcome.value ? "Reconnecting…" : "Cannot reach the server. Trying again…";
  else if (!storeIsUp.value) text = "Reconnecting: the server cannot save moves just now…";
  return <div aria-live="assertive">{text && <p class="outage">{text}</p>}</div>;
}

const Toast = () => (
  <div aria-live="polite">{toast.value && <p class="toast">{toast.value}</p>}</div>
);
const Current = () => screenAt(route.value.path);
const Drawer = () => menuIsOpen.value && later(({ Menu }) => <Menu />, null);

export const App = () => (
  <>
    <Current />
    <Drawer />
    <Outage />
    <Toast />
    <Patterns />
  </>
);
