// A room after a race: places, the series, the review and the way to the next.

import { clockTime, count, ordinal, placeOf, rulesName, seconds } from "../../lib/format";
import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { FORMATS, type RaceView, type RoomView, type RunView } from "../../protocol.gen";
import { useFocusOnMount } from "../../review/focus";
import { Name, Names } from "../../review/Name";
import { endingOf, hasScored, winnersOf } from "../../review/outcome";
import { ChallengeButton, MissedSet, Review } from "../../review/Review";
import { ranked } from "../../review/standings";
import { SmallInvite } from "../../room/Invite";
import { NextRace } from "../../room/NextRace";
import { leadersAndMe, Places } from "../../room/Places";
import { PlayerName } from "../../room/PlayerName";
import { ReactionBar } from "../../room/Reactions";
import { useRoomStore } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { useCommand } from "../../ui/useCommand";
import { LeaveButton, Watching } from "./controls";

// A big race's review costs the server a few milliseconds for each reader.
const REVIEW_GAP = 20;

interface Props {
  room: RoomView;
  race: RaceView;
  onLobby(): void;
}

export function Results({ room, race, onLobby }: Props) {
  const { me, myRun, mySeat, runs, seats } = useRoomStore();
  const publicUrl = usePublicUrl();
  const order = ranked(runs.value.values());
  const spread = REVIEW_GAP * (order.length + (me.value ? 0 : room.watching));
  const replay = useQuery({ type: "get_replay", id: race.replay ?? "" }, { spread }).answer;
  const replayPath = pathTo("replay", race.replay ?? "");
  // An attempt's replay would show the cards to a friend who has yet to play them.
  const shareLink = () =>
    room.challenge
      ? share(publicUrl(pathTo("challenge", room.challenge)), "Challenge link")
      : share(publicUrl(replayPath), "Replay link");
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
            {race.called_off ? "The race was called off" : <Headline order={order} />}
          </h2>
          <p class="muted">
            {rulesName(race.rules)}
            {race.known_deal && " · known deal"}. {endingOf(race)}
          </p>
          {room.challenge && replay?.round && <p>This attempt: {placeOf(replay.round)}.</p>}
          {!race.called_off && (
            <>
              <Places order={order} seats={seats.value} you={mySeat.value} />
              <MissedSet />
              <div class="row wraps">
                <button type="button" onClick={() => navigate(replayPath)}>
                  Replay
                </button>
                <button type="button" onClick={shareLink}>
                  Share
                </button>
                {replay && room.kind !== "challenge" && <ChallengeButton replay={replay} />}
              </div>
              <p class="muted">
                Deal code <code>{race.deal}</code>
                {FORMATS[race.rules.format].sweeps &&
                  `, played as ${FORMATS[race.rules.format].title}`}
              </p>
            </>
          )}
        </section>
        {room.kind === "hosted" && room.races > 0 && <Series races={room.races} />}
      </div>
      <div class="column">
        {replay && <Review replay={replay} seats={seats.value} />}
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
  const { amHost, me, mySeat, runs, seats } = useRoomStore();
  const send = useCommand();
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
  const others = [...seats.value.values()].filter(({ seat }) => seat !== mySeat.value);
  const rivals = others.filter(
    ({ seat }) => runs.value.has(seat) && !runs.value.get(seat)?.removed,
  );
  const left = rivals.filter(({ kind, presence }) => kind === "human" && presence === "left");
  const away = rivals.filter(({ presence }) => presence === "away");
  const ready = amHost.value ? others.filter((seat) => seat.ready) : [];
  const alone = left.length > 0 && !others.some((seat) => seat.racing && seat.presence !== "left");
  const say = (who: typeof others, one: string, many: string) =>
    who.length > 0 && (
      <span>
        <Names of={who} seats={seats.value} /> {who.length > 1 ? many : one}{" "}
      </span>
    );
  const host = <Name seat={room.host} seats={seats.value} />;
  const asGuest = me.value?.ready ? (
    <span>Waiting for {host} to start.</span>
  ) : (
    <span>Rematch tells {host} that you are ready.</span>
  );
  return (
    <>
      <p class="muted whole" aria-live="polite">
        {say(left, "has left.", "have left.")}
        {say(away, "is away.", "are away.")}
        {say(ready, "wants a rematch.", "want a rematch.")}
        {me.value && !amHost.value && asGuest}
      </p>
      {alone && amHost.value && me.value?.racing ? (
        <>
          <button type="button" onClick={() => send({ type: "start" })}>
            Race alone
          </button>
          <button type="button" class="primary" onClick={onLobby}>
            Invite
          </button>
        </>
      ) : (
        <>
          <button type="button" onClick={onLobby}>
            {amHost.value ? "Change settings" : "Lobby"}
          </button>
          <NextRace rematch />
        </>
      )}
    </>
  );
}

function Headline({ order }: { order: RunView[] }) {
  const { myRun, mySeat, seats } = useRoomStore();
  const [first, second] = order;
  const mine = myRun.value;
  if (!order.some((run) => run.sets)) return <>Nobody found a set</>;
  if (!first || !hasScored(first)) return <>No winner</>;
  if (!second)
    return <>{first.time === null ? "The race is over" : `Finished in ${clockTime(first.time)}`}</>;
  const winners = winnersOf(order);
  let rest = ` won with ${count(first.sets, "set")}`;
  if (winners.length > 1) rest = " share first place";
  else if (mine && mine !== first) rest = ` won. You came ${ordinal(mine.place ?? 0)}.`;
  else if (first.time !== null && second.time !== null && !second.removed) {
    rest = ` won by ${seconds(second.time - first.time)}`;
  }
  return (
    <>
      <Names of={winners} seats={seats.value} you={mySeat.value} />
      {rest}
    </>
  );
}

function Series({ races }: { races: number }) {
  const { mySeat, runs, seats } = useRoomStore();
  const order = [...seats.value.values()]
    .filter((seat) => (seat.racing || seat.points) && !runs.value.get(seat.seat)?.removed)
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
