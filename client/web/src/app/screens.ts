// Everything that the first table can do without. It is one download, made on demand.

import "../base/layout.css";
import "../ui/pages.css";
import "../ui/printable.css";

export { WayOut } from "../features/classes/WayOut";
export { BringOver } from "../features/devices/BringOver";
export { Players, PlayingAs } from "../features/devices/Players";
export { StartOver } from "../features/devices/StartOver";
export { Due } from "../features/homework/Due";
export { keepLearningInStep } from "../features/learn/places";
export { RaceCall } from "../features/room/WayBack";
export { Daily } from "../features/solo/Daily";
export { SoloCover } from "../features/solo/SoloCover";
export { SoloResults } from "../features/solo/SoloResults";
export { TodaysPuzzle } from "../features/solo/TodaysPuzzle";
export { TypedDeal } from "../features/solo/TypedDeal";
export { ErrorScreen, NotFound } from "../ui/ErrorScreen";
export { UndoBar } from "../ui/UndoBar";
export { Panel } from "./Panel";
export { PAGES } from "./pages";
export { keepForOffline } from "./precaching";
export { startRoomEffects } from "./roomEffects";
