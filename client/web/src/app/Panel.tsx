// Whichever of the app's own dialogs is open.

import { TimeLimits } from "../features/solo/TimeLimits";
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
  return Open && <Open />;
}
