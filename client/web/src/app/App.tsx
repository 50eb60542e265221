// From the address to a screen, with what shows over every screen.

import type { ComponentChildren } from "preact";
import { isDeal, modeOf } from "../engine/codes";
import { Solo } from "../features/solo/Solo";
import type { LazyParts } from "../features/solo/SoloRound";
import { Patterns } from "../game/cards/Face";
import { tappedIn } from "../net/classes";
import { useClient } from "../net/context";
import { raceWaits } from "../net/currentRoom";
import { useNavigation } from "../net/navigation";
import { isAt, needsServer } from "../net/needsServer";
import { noConnection } from "../platform/i18n/errors";
import { t } from "../platform/i18n/i18n";
import { entry, route } from "../platform/routing/router";
import { matchRoute, type RouteName } from "../platform/routing/routes";
import { isNewlyInstalled } from "../platform/storage/installed";
import { playerIds } from "../platform/storage/players";
import { waitingAction } from "../platform/undo";
import { NoticesContext, openPanel } from "../ui/Screen";
import { toast } from "../ui/toast";
import { lazy } from "./lazy";
import type { SoloRoute } from "./pages";

const soloParts: LazyParts = {
  results: (table) => lazy(({ SoloResults }) => <SoloResults table={table} />),
  player: () => playerIds()[1] && lazy(({ PlayingAs }) => <PlayingAs />, null),
  homework: () => lazy(({ Due }) => <Due />, null),
  daily: () => lazy(({ TodaysPuzzle }) => <TodaysPuzzle />, null),
  cover: (table, controller) =>
    lazy(({ SoloCover }) => <SoloCover table={table} controller={controller} />, null),
};

const SOLO: Record<SoloRoute, (id: string) => ComponentChildren> = {
  home: () => <Solo parts={soloParts} />,
  deal(id) {
    const [deal = "", minutes = 0] = id.split(/-([1235])min$/);
    // A Puzzle's code may be a daily puzzle's.
    return isDeal(deal) && modeOf(deal) !== "puzzle" ? (
      <Solo parts={soloParts} deal={deal} seconds={+minutes * 60} />
    ) : (
      lazy(({ TypedDeal }) => <TypedDeal parts={soloParts} typed={id} />)
    );
  },
  day: (id) => lazy(({ Daily }) => <Daily key={route.value} parts={soloParts} day={id} />),
  today: () => lazy(({ Daily }) => <Daily key={route.value} parts={soloParts} />),
};

function CurrentScreen() {
  const { path, createError } = route.value;
  const { raceAFriend } = useNavigation();
  if (createError)
    return lazy(({ ErrorScreen }) => <ErrorScreen error={createError} onRetry={raceAFriend} />);
  const { name, id } = matchRoute(path);
  if (!name) return lazy(({ NotFound }) => <NotFound key={path} />);
  const isSolo = (each: RouteName): each is SoloRoute => each in SOLO;
  return isSolo(name) ? SOLO[name](id) : lazy(({ PAGES }) => PAGES[name](id));
}

function Outage() {
  const { status, storeIsUp, welcome } = useClient().connection;
  const isInRoom = welcome.value && isAt("room", "watch", "challenge", "assignment");
  let text = "";
  if (status.value === "outdated")
    text = t("The server has been updated. Reload this page to go on.");
  else if (status.value === "lost") text = isInRoom ? t("Reconnecting…") : noConnection();
  else if (!storeIsUp.value) text = t("Reconnecting: the server cannot save moves just now…");
  return <div aria-live="assertive">{text && needsServer() && <p class="outage">{text}</p>}</div>;
}

const Toast = () => (
  <div aria-live="polite">{toast.value && <p class="toast">{toast.value}</p>}</div>
);
const Panels = () => openPanel.value && lazy(({ Panel }) => <Panel />, null);
const Undo = () => waitingAction.value && lazy(({ UndoBar }) => <UndoBar />, null);
const Call = () => raceWaits.value && lazy(({ RaceCall }) => <RaceCall />, null);
const Switcher = () =>
  entry.value.views.includes("players") && lazy(({ Players }) => <Players />, null);
const Ending = () =>
  useClient().connection.ending.value && lazy(({ StartOver }) => <StartOver />, null);
const Covered = () => tappedIn.value && lazy(({ WayOut }) => <WayOut />, null);
const Installed = () => isNewlyInstalled.value && lazy(({ BringOver }) => <BringOver />, null);

const notices = (
  <>
    <Outage />
    <Toast />
    <Undo />
    <Call />
  </>
);

export const App = () => (
  <>
    <NoticesContext.Provider value={notices}>
      <CurrentScreen />
    </NoticesContext.Provider>
    <Panels />
    <Switcher />
    <Ending />
    <Covered />
    <Installed />
    <Patterns />
  </>
);
