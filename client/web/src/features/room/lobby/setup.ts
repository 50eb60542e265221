// The settings that depend on each other. A change sets aside those that cannot go with it, and
// a later one brings them back as soon as they fit again.

import { goalsOf } from "../../../platform/i18n/words";
import { DEFAULT_FORMAT, FORMATS, MODES, type RoomView, type Rules } from "../../../protocol.gen";
import { matchFormatOf } from "../../match/round";

/** With the format that gives it its words. */
export type Line = Pick<Rules, "format" | "goal" | "seconds">;
type BySeat = readonly (readonly [seat: number, value: number])[];

export interface Setup
  extends Pick<Rules, "mode" | "format" | "hints">,
    Pick<RoomView, "rounds" | "teams"> {
  evened: boolean;
  /** Null leaves it to the server. */
  line: Line | null;
  deal: { mode: Rules["mode"]; code: string } | null;
  /** Those set by hand, which mean something only in the race that they were set for. */
  targets: { race: string; bySeat: BySeat } | null;
  /** The teams that were chosen by hand. */
  sides: BySeat | null;
}

export const lineId = ({ goal, seconds }: Line) => (seconds ? `${seconds}s` : String(goal));

export const raceId = ({ mode, format, line, evened }: Omit<Setup, "targets">) =>
  [mode, format, line && lineId(line), evened].join();

export const hasRivalTables = (format: Rules["format"]) =>
  FORMATS[format].ranks && !FORMATS[format].one_table;

export const hasTeamTables = (format: Rules["format"]) =>
  FORMATS[format].ranks && FORMATS[format].partners;

export const leavesKnockout = (setup: Pick<Setup, "format" | "rounds">) =>
  FORMATS[setup.format].partners && matchFormatOf(setup).eliminates;

const canEven = ({ evened, format }: Setup) => !evened || FORMATS[format].evens;

/** In the order in which they give way. */
const FITS = {
  evened: canEven,
  format: (setup: Setup) => canEven(setup) && !leavesKnockout(setup),
  line: ({ line, ...rules }: Setup) =>
    !line || (line.seconds ? MODES[rules.mode].clock : goalsOf(rules).includes(line.goal)),
  teams: (setup: Setup) =>
    !setup.teams || (hasRivalTables(setup.format) && !matchFormatOf(setup).eliminates),
  deal: ({ deal, mode }: Setup) => !deal || deal.mode === mode,
  targets: (setup: Setup) => !setup.targets || setup.targets.race === raceId(setup),
  sides: ({ sides, teams }: Setup) => !sides || sides.every(([, team]) => team <= teams),
};

export type Aside = Partial<Pick<Setup, keyof typeof FITS>>;

const DEPENDENT = Object.keys(FITS) as (keyof Aside)[];
const WITHOUT: Required<Aside> = {
  evened: false,
  format: DEFAULT_FORMAT,
  line: null,
  teams: 0,
  deal: null,
  targets: null,
  sides: null,
};

/** The settings after a change, and all that then lies aside. */
export function changed(setup: Setup, earlier: Aside, change: Partial<Setup>) {
  let next = { ...setup, ...change };
  let aside: Aside = {};
  for (const name of DEPENDENT.filter((each) => !(each in change))) {
    // Targets that were set since then stand.
    const isSuperseded =
      name === "targets" && setup.targets && earlier.targets?.race !== raceId(next);
    const wanted = name in earlier && !isSuperseded ? earlier[name] : setup[name];
    if (FITS[name]({ ...next, [name]: wanted })) next = { ...next, [name]: wanted };
    else {
      aside = { ...aside, [name]: wanted };
      if (!FITS[name](next)) next = { ...next, [name]: WITHOUT[name] };
    }
  }
  return { next, aside };
}
