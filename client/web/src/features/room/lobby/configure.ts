// Changing a room's settings, and saying them in a line.

import { signal } from "@preact/signals";
import { useRoomStore } from "../../../net/context";
import { dotted } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { midLine, rulesName, teamsOf } from "../../../platform/i18n/words";
import { stored } from "../../../platform/storage/storage";
import { undoable } from "../../../platform/undo";
import type { Configure, RoomView, SeatView } from "../../../protocol.gen";
import { useCommand } from "../../../ui/useCommand";
import { matchFormatOf, matchTitleOf } from "../../match/round";
import { type Aside, changed, hasRivalTables, hasTeamTables, raceId, type Setup } from "./setup";

/** What this tab knows of a lobby's settings that the server does not. It lasts until a start. */
interface Memory {
  lobby?: string;
  aside?: Aside;
  /** The control whose change last set something aside. */
  by?: string;
  /** The server tells nobody the next deal's code. */
  deal?: string;
}

const saved = stored("sessionStorage", "set-aside", (found) => Object(found) as Memory);
const memory = signal(saved.get());

function keep(latest: Memory) {
  memory.value = latest;
  saved.set(latest);
}

const lobbyId = (code: string, race = 0) => `${code} ${race}`;

/** For a room that is opened with a deal. */
export const keepDeal = (code: string, deal: string) => keep({ lobby: lobbyId(code), deal });

function setupOf(room: RoomView, seats: readonly SeatView[], code = ""): Setup {
  const { mode, format, goal, seconds, evened = false } = room.rules;
  const byHand = (term: "target" | "team") => {
    const set = seats.filter(({ by_hand }) => by_hand.includes(term));
    return set.length ? set.map(({ seat, terms }) => [seat, terms[term] ?? 0] as const) : null;
  };
  const setup = {
    mode,
    format,
    evened,
    line: { format, goal, seconds },
    hints: room.rules.hints,
    rounds: room.rounds,
    teams: room.fits_teams ? 0 : room.teams,
    deal: room.known_deal ? { mode, code } : null,
    sides: byHand("team"),
  };
  const bySeat = byHand("target");
  return { ...setup, targets: bySeat && { race: raceId(setup), bySeat } };
}

export function useConfigure(room: RoomView) {
  const store = useRoomStore();
  const { amOwner, match, race, seats } = store;
  const send = useCommand();
  const configure = (fields: Omit<Configure, "type" | "seq">) =>
    send({ type: "configure", ...fields });
  const lobby = lobbyId(room.code, race.value?.number);
  const known = memory.value.lobby === lobby ? memory.value : {};
  const hasScore = !!match.value?.played && !match.value.over;
  const racing = !!race.value && race.value.phase !== "over";
  /** The rounds and the teams cannot change just now. */
  const matchIsFixed = racing || (hasScore && matchFormatOf(room).hasEnd);

  /** For the settings that depend on each other. `by` names the control. */
  function change(by: string, asked: Partial<Setup>) {
    const setup = setupOf(room, [...seats.value.values()], known.deal);
    const { next, aside } = changed(setup, known.aside ?? {}, asked);
    const ifNew = <Name extends keyof Setup>(name: Name) =>
      name in asked || next[name] !== setup[name] ? next[name] : undefined;
    // A new format would otherwise lose a finish line in sets.
    const line = next.line?.goal ? next.line : ifNew("line");
    // The teams that the room made for team tables go with them, unless they have a score.
    const keepsTeams = hasScore && hasRivalTables(next.format) && !matchFormatOf(next).eliminates;
    const dropsTeams = room.fits_teams && !hasTeamTables(next.format) && !keepsTeams;
    const teams = ifNew("teams") ?? (dropsTeams ? 0 : undefined);
    const fields = {
      mode: ifNew("mode"),
      format: ifNew("format"),
      hints: ifNew("hints"),
      evened: ifNew("evened"),
      rounds: ifNew("rounds"),
      teams,
      deal: ifNew("deal")?.code,
      ...(line && { goal: line.goal, seconds: line.seconds ?? 0 }),
    };
    async function carryOut() {
      if (!(await configure(fields))) return;
      const dropsMore = Object.keys(aside).some((name) => !(name in (known.aside ?? {})));
      keep({ lobby, aside, by: dropsMore ? by : known.by, deal: asked.deal?.code ?? known.deal });
      const isHere = ([seat]: readonly [number, number]) => seats.value.has(seat);
      for (const [seat, target] of ifNew("targets")?.bySeat.filter(isHere) ?? [])
        send({ type: "set_terms", seat, target });
      for (const [seat, team] of ifNew("sides")?.filter(isHere) ?? [])
        send({ type: "set_terms", seat, team });
    }
    const teamsNext = hasTeamTables(next.format)
      ? teams || room.teams || -1
      : (teams ?? room.teams);
    const resetsScore = hasScore && (next.rounds !== room.rounds || teamsNext !== room.teams);
    if (resetsScore) undoable(t("Resetting the score"), carryOut);
    else carryOut();
  }

  return {
    configure,
    change,
    /** A deal brings its mode, which only the server can read from its code. */
    async enterDeal(code: string) {
      const mode = (await configure({ deal: code })) && store.room.value?.rules.mode;
      if (mode) change("deal", { mode, deal: { mode, code } });
    },
    aside: known.aside ?? {},
    asideBy: known.by,
    matchIsFixed,
    mayChangeMatch: amOwner.value && !matchIsFixed,
  };
}

/** Like "Starter · most sets in 2 minutes · 5 rounds · 2 teams". */
export const summaryOf = (room: Pick<RoomView, "rules" | "rounds" | "teams">) =>
  dotted(
    rulesName(room.rules),
    room.rounds && midLine(matchTitleOf(room)),
    room.teams && teamsOf(room.teams),
  );
