// A room after a race: places, the series, the review and the way to the next.

import { useState } from "preact/hooks";
import { clockTime, count, listOf, ordinal, rulesName, seconds } from "../../lib/format";
import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { FORMATS, type RaceView, type RoomView, type RunView } from "../../protocol.gen";
import { useFocusOnMount } from "../../review/focus";
import { ChallengeButton, MissedSet, Review } from "../../review/Review";
import { ranked } from "../../review/standings";
import { SmallInvite } from "../../room/Invite";
import { NextRace } from "../../room/NextRace";
import { PlayerName } from "../../room/PlayerName";
import { ReactionBar } from "../../room/Reactions";
import { presence } from "../../room/Standings";
import { useRoomStore } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { LeaveButton, Watching } from "./controls";

const LEADERS = 10;
// A big race's review costs the server a few milliseconds for each reader.
const REVIEW_GAP = 20;
const ENDINGS = {
  done: "",
  time: "Time ran out for the rest.",
  host: "The host ended the race.",
  abandoned: "The race was ended because nobody was connected.",
};

interface Props {
  room: RoomView;
  race: RaceView;
  onLobby(): void;
}

export function Results({ room, race, onLobby }: Props) {
  const { me, myRun, nameOf, runs } = useRoomStore();
  const publicUrl = usePublicUrl();
  const order = ranked(runs.value.values());
  const spread = REVIEW_GAP * (order.length + (me.value ? 0 : room.watching));
  const replay = useQuery({ type: "get_replay", id: race.replay ?? "" }, { spread }).answer;
  const replayPath = pathTo("replay", race.replay ?? "");
  return (
    <Screen
      kind={myRun.value ? "wide" : "wide projected"}
      title="Results"
      corner={<Watching room={room} />}
      footer={<NextActions room={room} onLobby={onLobby} />}
    >
      <div class="column">
        <section class="panel results" aria-label="Results">
          <h2 ref={useFocusOnMount()} tabIndex={-1}>
            {headline(order, myRun.value, nameOf)}
          </h2>
          <p class="muted">
            {rulesName(race.rules)}
            {race.known_deal && " · known deal"}. {ENDINGS[race.end_reason ?? "done"]}
          </p>
          <Places order={order} shared={FORMATS[race.rules.format].shared} />
          <MissedSet />
          <div class="row wraps">
            <button type="button" onClick={() => navigate(replayPath)}>
              Replay
            </button>
            <button type="button" onClick={() => share(publicUrl(replayPath), "Replay link")}>
              Share
            </button>
            {replay && room.kind !== "challenge" && <ChallengeButton replay={replay} />}
          </div>
          <p class="muted">
            Deal code <code>{race.deal}</code>
          </p>
        </section>
        {room.kind === "hosted" && <Series races={race.number} />}
      </div>
      <div class="column">
        {replay && <Review replay={replay} />}
        {!myRun.value && <SmallInvite room={room} />}
        {room.kind !== "challenge" && <ReactionBar />}
        <div class="row">
          <button type="button" class="quiet" onClick={() => navigate(pathTo("today"))}>
            Daily puzzle
          </button>
          {room.kind !== "challenge" && <LeaveButton />}
        </div>
      </div>
    </Screen>
  );
}

function NextActions({ room, onLobby }: { room: RoomView; onLobby(): void }) {
  const { amHost, me, mySeat, nameOf, seats } = useRoomStore();
  if (room.kind !== "hosted") {
    return (
      <button
        type="button"
        class="primary"
        onClick={() =>
          navigate(room.challenge ? pathTo("challenge", room.challenge) : pathTo("quick"))
        }
      >
        {room.challenge ? "See the ranking" : "Play again"}
      </button>
    );
  }
  const readySeats = [...seats.value.values()].filter(
    (seat) => seat.ready && seat.seat !== mySeat.value,
  );
  const [first] = readySeats;
  const wish =
    readySeats.length > 1 ? `${readySeats.length} others want` : first && `${first.name} wants`;
  const host = nameOf(room.host);
  const asGuest = me.value?.ready
    ? `Waiting for ${host} to start.`
    : `Rematch tells ${host} that you are ready.`;
  const note = amHost.value ? wish && `${wish} a rematch.` : me.value && asGuest;
  return (
    <>
      <p class="muted whole" aria-live="polite">
        {note}
      </p>
      <button type="button" onClick={onLobby}>
        {amHost.value ? "Change settings" : "Lobby"}
      </button>
      <NextRace rematch />
    </>
  );
}

const leadersAndMe = <T extends { seat: number }>(order: T[], you: number | null) =>
  order.filter(({ seat }, index) => index < LEADERS || seat === you);

function headline(
  order: RunView[],
  mine: RunView | undefined,
  nameOf: (seat: number) => string,
): string {
  const [first, second] = order;
  if (!first?.sets) return "Nobody found a set";
  if (!second)
    return first.time === null ? "The race is over" : `Finished in ${clockTime(first.time)}`;
  const name = (run: RunView) => (run === mine ? "You" : nameOf(run.seat));
  const winners = order.filter((run) => run.place === 1);
  if (winners.length > 1) return `${listOf(winners.slice(0, 3).map(name))} share first place`;
  if (mine && mine !== first) return `${name(first)} won. You came ${ordinal(mine.place ?? 0)}.`;
  if (first.time !== null && second.time !== null) {
    return `${name(first)} won by ${seconds(second.time - first.time)}`;
  }
  return `${name(first)} won with ${count(first.sets, "set")}`;
}

function Places({ order, shared }: { order: RunView[]; shared: boolean }) {
  const { mySeat, seats } = useRoomStore();
  // On a shared table nobody finishes, and the time of the last set is what breaks a tie.
  const timeOf = (run: RunView) => {
    const time = run.time ?? (shared && run.status === "racing" ? run.times.at(-1) : undefined);
    const why = presence(run, seats.value.get(run.seat));
    return time === undefined ? (run.status === "gave_up" && why) || "–" : clockTime(time);
  };
  const [showAll, setShowAll] = useState(false);
  const listed = showAll ? order : leadersAndMe(order, mySeat.value);
  return (
    <>
      <table class="places">
        <thead>
          <tr>
            <th scope="col">
              <span class="unseen">Place</span>
            </th>
            <th scope="col">
              <span class="unseen">Racer</span>
            </th>
            {["Sets", "Time", "Hints", "Misses"].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listed.map((run) => (
            <tr key={run.seat} class={run.seat === mySeat.value ? "you" : undefined}>
              <td>{run.place}</td>
              <th scope="row">
                <PlayerName seat={seats.value.get(run.seat)} />
              </th>
              <td>{run.sets}</td>
              <td>{timeOf(run)}</td>
              <td>{run.hints}</td>
              <td>{run.misses}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {listed.length < order.length && (
        <button type="button" class="quiet" onClick={() => setShowAll(true)}>
          Show all {order.length}
        </button>
      )}
    </>
  );
}

function Series({ races }: { races: number }) {
  const { mySeat, seats } = useRoomStore();
  const order = [...seats.value.values()]
    .filter((seat) => seat.racing || seat.points)
    .sort((a, b) => b.points - a.points || b.wins - a.wins);
  return (
    order.length > 1 && (
      <section class="panel people" aria-label="Series">
        <h3>Series after {count(races, "race")} · a point for each rival beaten</h3>
        <ul>
          {leadersAndMe(order, mySeat.value).map((seat) => (
            <li key={seat.seat}>
              <PlayerName seat={seat} />
              <span class="muted">{count(seat.wins, "win")}</span>
              <b>{count(seat.points, "pt")}</b>
            </li>
          ))}
        </ul>
      </section>
    )
  );
}
