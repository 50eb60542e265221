// Everything that the first table can do without. It is one download, made on demand.

export { Challenge } from "../pages/Challenge";
export { Days } from "../pages/Days";
export { Help } from "../pages/Help";
export { Join } from "../pages/Join";
export { Stats } from "../pages/Stats";
export { QuickRace, Room } from "../room/Room";
export { DealProblem } from "../solo/DealProblem";
export { SoloResults } from "../solo/SoloResults";
export { Replay } from "../watch/Replay";
export { Menu } from "./Menu";
