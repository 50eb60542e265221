// A race in progress, for a spectator, a late arrival, or a racer who is done.

import { useEffect, useState } from "preact/hooks";
import { Clock } from "../../game/play/Clock";
import { Countdown, TimeLeft } from "../../game/play/Countdown";
import { Primer } from "../../game/play/Primer";
import { MissedSet } from "../../game/review/Review";
import { useRoomStore, useSession } from "../../net/context";
import { useNow } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { COUNTDOWN, FORMATS, type RaceView, type RoomView } from "../../protocol.gen";
import { useCommand } from "../../ui/useCommand";
import { Arena } from "../spectate/Arena";
import { useFollowing } from "../spectate/following";
import { setsOn } from "../spectate/sets";
import { WhyWatching } from "../spectate/WhyWatching";
import { AskName } from "./AskName";
import { Watching } from "./controls";
import { EndRaceNow } from "./EndRaceNow";
import { TakeSeat } from "./NextRace";
import { Delayed, Together } from "./projector/badges";
import { clean, showSets, wide } from "./projector/displayPrefs";
import { JoinLine } from "./projector/joining";
import { Projector, useProjects } from "./projector/Projector";
import { roundOf, rulesOf } from "./projector/titles";
import { ReactionBar } from "./Reactions";
import { useEndRace } from "./useEndRace";

interface Props {
  room: RoomView;
  race: RaceView;
}

export function Live({ room, race }: Props) {
  const { amHost, match, me, myRun, runs, withheld } = useRoomStore();
  // A delayed picture runs on after the host has ended the race.
  const [ended, setEnded] = useState(false);
  const endRace = useEndRace(() => setEnded(true));
  const send = useCommand();
  const { partners, ranks } = FORMATS[race.rules.format];
  const mayRejoin = partners && myRun.value?.status === "gave_up" && !myRun.value.removed;
  // The racers of a delayed race see it live, and so never another's table. Nor do teams.
  const seesTables =
    room.spectators === "tables" &&
    !withheld.value &&
    !(myRun.value && (room.delay || (partners && ranks)));
  const mayShowSets = seesTables && race.late_by > 0;
  const toggleSets = () => {
    showSets.value = !showSets.value;
  };

  return (
    <Projector
      title={roundOf(room, race) ?? (ranks ? t("Race") : t("Together"))}
      subtitle={rulesOf(race)}
      corner={
        <>
          <Watching room={room} />
          <Delayed race={race} />
          {race.cutoff_at ? <TimeLeft until={race.cutoff_at} /> : <Clock race={race} />}
        </>
      }
      foot={
        <>
          {!myRun.value && <JoinLine room={room} />}
          <Together />
        </>
      }
      controls={
        <>
          {!me.value && wide.value && <Primer />}
          {!me.value && (
            <p class="muted onlooker">{onlookerLine(room, race, !!match.value?.takes_newcomers)}</p>
          )}
          {(!amHost.value || myRun.value) && <ReactionBar />}
          {mayShowSets && (
            <button
              type="button"
              class={showSets.value ? "on" : undefined}
              aria-pressed={showSets.value}
              onClick={toggleSets}
            >
              {t("Show sets")}
            </button>
          )}
          {!me.value && <TakeSeat primary={false} />}
        </>
      }
      action={
        amHost.value && (
          <button type="button" disabled={ended} onClick={endRace}>
            {ended ? t("Race ended") : t("End race")}
          </button>
        )
      }
    >
      <div class="own cluster">
        <WhyWatching />
        {mayRejoin && (
          <button type="button" onClick={() => send({ type: "take_part", racing: true })}>
            {t("Join in again")}
          </button>
        )}
        <AskName />
        <MissedSet />
        {!me.value && !clean.value && !wide.value && <Primer />}
      </div>
      <EndRaceNow />
      {runs.value.size ? (
        <LiveArena race={race} seesTables={seesTables} withSets={mayShowSets && showSets.value} />
      ) : (
        <section class="panel problem stack">
          <h2>{t("A race is on")}</h2>
          <p>{t("The host keeps it hidden from spectators. The results will show here.")}</p>
        </section>
      )}
    </Projector>
  );
}

function onlookerLine({ kind, locked }: RoomView, race: RaceView, hasPlace: boolean): string {
  if (kind !== "hosted") return t("You are watching. The results will show here.");
  if (locked) return t("The room is locked, so you can only watch.");
  if (!hasPlace) return t("You are watching. Take a seat to race in the next match.");
  // Only a race against the clock, or a table of partners, deals a latecomer in.
  return race.rules.seconds || FORMATS[race.rules.format].partners
    ? t("You are watching. Take a seat to race too.")
    : t("You are watching. Take a seat to join the next race.");
}

interface ArenaProps {
  race: RaceView;
  seesTables: boolean;
  withSets: boolean;
}

function LiveArena({ race, seesTables, withSets }: ArenaProps) {
  const { boards, mySeat, room, runs, seats, showing, teams } = useRoomStore();
  const { joinCount, sendUnstored } = useSession();
  const following = useFollowing(remembered().chosen?.filter((seat) => runs.value.has(seat)));
  const { chosen, tables } = following;
  const projects = useProjects();
  const now = useNow(100);
  useEffect(() => remember({ chosen }), [chosen]);
  useEffect(
    () => sendUnstored({ type: "follow", seats: chosen, tables }),
    [chosen, tables, joinCount.value],
  );

  const wait = (race.starts_at ?? now) - now;
  // A late viewer hears of the start at once, and then waits out the delay.
  const isHeld = race.late_by > 0 && wait > COUNTDOWN;
  const shown = showing.value.flatMap((seat) => boards.value.get(seat) ?? []);
  return (
    <Arena
      race={race}
      seats={seats.value}
      runs={[...runs.value.values()]}
      teams={teams.value}
      tables={shown.map((board) => ({ board, sets: withSets ? setsOn(board, now) : undefined }))}
      now={now}
      you={mySeat.value}
      discreet={projects && !!room.value?.private}
      following={seesTables ? following : null}
      news={
        isHeld
          ? t("The racers start {seconds} s before you see them", { seconds: race.late_by / 1000 })
          : ""
      }
      overlay={
        isHeld ? (
          <div class="countdown">
            <b>{Math.ceil(wait / 1000)}</b>
          </div>
        ) : (
          race.starts_at !== null && <Countdown until={race.starts_at} />
        )
      }
    />
  );
}
