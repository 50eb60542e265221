// Whichever of the app's own dialogs is open.

import { useMemo } from "preact/hooks";
import { TimeLimits } from "../features/solo/TimeLimits";
import { shownTable } from "../game/alone/table";
import { ClientContext, useClient } from "../net/context";
import { openPanel, opens } from "../ui/Screen";
import { Menu } from "./Menu";
import { Preferences } from "./Preferences";
import { TableMore } from "./TableMore";

const PANELS = {
  menu: Menu,
  settings: Preferences,
  clock: () => <TimeLimits onClose={opens(null)} />,
  more: TableMore,
};

export function Panel() {
  const Open = openPanel.value && PANELS[openPanel.value];
  const real = useClient();
  const table = openPanel.value !== "menu" && shownTable.value;
  // Those that are about the table read a solo round's store, and the real clock.
  const client = useMemo(() => (table ? { ...table.client, clock: real.clock } : real), [table]);
  return <ClientContext.Provider value={client}>{Open && <Open />}</ClientContext.Provider>;
}
