// Everything that the first table can do without. It is one download, made on demand.

import "../base/layout.css";
import "../ui/pages.css";

export { LinkDevice } from "../features/devices/LinkDevice";
export { StartOver } from "../features/devices/StartOver";
export { Groups } from "../features/group/Groups";
export { KeptRoom } from "../features/group/KeptRoom";
export { ClassHomework } from "../features/homework/ClassHomework";
export { Due } from "../features/homework/Due";
export { MyHomework } from "../features/homework/MyHomework";
export { Assigned } from "../features/learn/Assigned";
export { Help } from "../features/learn/Help";
export { Learn } from "../features/learn/Learn";
export { Practise } from "../features/learn/Practise";
export { Report } from "../features/report/Report";
export { Join } from "../features/room/join/Join";
export { QuickRace, Room } from "../features/room/Room";
export { ChallengeOrAttempt } from "../features/solo/ChallengeOrAttempt";
export { Daily } from "../features/solo/Daily";
export { Days } from "../features/solo/Days";
export { SoloError } from "../features/solo/SoloError";
export { SoloResults } from "../features/solo/SoloResults";
export { Replay } from "../features/spectate/Replay";
export { Stats } from "../features/stats/Stats";
export { TurnOver } from "../game/play/TurnOver";
export { ErrorScreen, NotFound } from "../ui/ErrorScreen";
export { UndoBar } from "../ui/UndoBar";
export { Panel } from "./Panel";
export { startRoomEffects } from "./roomEffects";
