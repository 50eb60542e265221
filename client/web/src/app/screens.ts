// Everything that the first table can do without. It is one download, made on demand.

export { Challenge } from "../screens/challenge/Challenge";
export { Days } from "../screens/days/Days";
export { Help } from "../screens/help/Help";
export { Join } from "../screens/join/Join";
export { KeptRoom } from "../screens/kept/KeptRoom";
export { Learn } from "../screens/learn/Learn";
export { Practise } from "../screens/learn/Practise";
export { LinkDevice } from "../screens/link/LinkDevice";
export { Menu } from "../screens/menu/Menu";
export { Replay } from "../screens/replay/Replay";
export { Report } from "../screens/report/Report";
export { Attempt } from "../screens/room/Attempt";
export { QuickRace, Room } from "../screens/room/Room";
export { SoloError } from "../screens/solo/SoloError";
export { SoloResults, Solved } from "../screens/solo/SoloResults";
export { Stats } from "../screens/stats/Stats";
export { ErrorScreen, NotFound } from "../ui/ErrorScreen";
export { UndoBar } from "../ui/UndoBar";
export { startRoomEffects } from "./roomEffects";
