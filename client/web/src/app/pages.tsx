// The screen at each address but those of solo play. Here they cost the first table nothing.

import type { ComponentChildren } from "preact";
import { Cards } from "../features/classes/Cards";
import { HostClass } from "../features/classes/HostClass";
import { LinkDevice } from "../features/devices/LinkDevice";
import { Groups } from "../features/group/Groups";
import { KeptRoom } from "../features/group/KeptRoom";
import { ClassHomework } from "../features/homework/ClassHomework";
import { MyHomework } from "../features/homework/MyHomework";
import { Assigned } from "../features/learn/Assigned";
import { Help } from "../features/learn/Help";
import { Learn } from "../features/learn/Learn";
import { Practise } from "../features/learn/Practise";
import { OneScreen } from "../features/onescreen/OneScreen";
import { Progress } from "../features/progress/Progress";
import { Report } from "../features/report/Report";
import { Join } from "../features/room/join/Join";
import { QuickRace, Room } from "../features/room/Room";
import { ChallengeOrAttempt } from "../features/solo/ChallengeOrAttempt";
import { Days } from "../features/solo/Days";
import { Replay } from "../features/spectate/Replay";
import { Stats } from "../features/stats/Stats";
import { route } from "../platform/routing/router";
import type { RouteName } from "../platform/routing/routes";

export type SoloRoute = "home" | "deal" | "day" | "today";

export const PAGES: Record<Exclude<RouteName, SoloRoute>, (id: string) => ComponentChildren> = {
  join: () => <Join />,
  quick: () => <QuickRace />,
  help: () => <Help />,
  learn: () => <Learn />,
  practise: (id) => <Practise key={id} kind={id} />,
  homework: () => <MyHomework />,
  assignment: (id) => <Assigned key={id} id={id} />,
  classHomework: (id) => <ClassHomework key={id} id={id} />,
  oneScreen: () => <OneScreen />,
  link: () => <LinkDevice key={route.value} />,
  groups: () => <Groups />,
  kept: (id) => <KeptRoom key={id} id={id} />,
  progress: (id) => <Progress key={id} id={id} />,
  host: () => <HostClass />,
  cards: (id) => <Cards key={id} id={id} />,
  stats: () => <Stats />,
  days: () => <Days />,
  room: (id) => <Room typed={id} seated />,
  watch: (id) => <Room typed={id} seated={false} />,
  replay: (id) => <Replay key={id} id={id} />,
  report: (id) => <Report key={id} id={id} />,
  challenge: (id) => <ChallengeOrAttempt key={id} id={id} />,
};
