// A race in progress, for a spectator, a late arrival, or a racer who is done.

import { useEffect } from "preact/hooks";
import { clockTime, ordinal, rulesName } from "../../lib/format";
import { remember, remembered } from "../../lib/router";
import { Clock, Countdown, TimeLeft } from "../../play/Clock";
import type { RaceView, RoomView } from "../../protocol.gen";
import { MissedSet } from "../../review/Review";
import { Deserted } from "../../room/Deserted";
import { SmallInvite } from "../../room/Invite";
import { TakeSeat } from "../../room/NextRace";
import { ReactionBar } from "../../room/Reactions";
import { useRoomStore, useSession } from "../../state/context";
import { useNow } from "../../state/hooks";
import { Screen } from "../../ui/Screen";
import { useEndRace } from "../../ui/useCommand";
import { Arena, useFollowing } from "../../watch/Arena";
import { Watching } from "./controls";

export function Live({ room, race }: { room: RoomView; race: RaceView }) {
  const { amHost, boards, me, myRun, mySeat, runs, seats, showing, withheld } = useRoomStore();
  const { joinCount, sendUnstored } = useSession();
  const endRace = useEndRace();
  const following = useFollowing(remembered().chosen?.filter((seat) => runs.value.has(seat)));
  const { chosen, tables } = following;
  const now = useNow(100);
  useEffect(() => remember({ chosen }), [chosen]);
  useEffect(
    () => sendUnstored({ type: "follow", seats: chosen, tables }),
    [chosen, tables, joinCount.value],
  );

  const where = room.kind === "hosted" && !room.hide_code ? `Room ${room.code} · ` : "";
  const countdown = race.starts_at !== null && <Countdown until={race.starts_at} />;
  const shown = showing.value.flatMap((seat) => boards.value.get(seat) ?? []);
  const extras = (
    <>
      {!myRun.value && <SmallInvite room={room} />}
      <div class="row wraps">
        <ReactionBar />
        {!me.value && <TakeSeat primary={false} />}
        {amHost.value && (
          <button type="button" class="quiet" onClick={endRace}>
            End race
          </button>
        )}
      </div>
    </>
  );

  return (
    <Screen
      kind="watch"
      title={`${where}${rulesName(race.rules)}${race.known_deal ? " · known deal" : ""}`}
      corner={
        <>
          <Watching room={room} />
          {race.cutoff_at ? <TimeLeft until={race.cutoff_at} /> : <Clock race={race} />}
        </>
      }
    >
      <OwnState />
      <Deserted />
      {withheld.value && (
        <p class="own-state" role="status" aria-label="Status">
          You are racing in another tab, so this one shows progress only. The tables appear when you
          finish.
        </p>
      )}
      {runs.value.size ? (
        <Arena
          race={race}
          seats={seats.value}
          runs={[...runs.value.values()]}
          tables={shown.map((board) => ({ board }))}
          now={now}
          you={mySeat.value}
          following={room.spectators === "tables" && !withheld.value ? following : null}
          overlay={countdown}
        >
          {extras}
        </Arena>
      ) : (
        <section class="panel problem">
          <h2>A race is on</h2>
          <p>The host keeps it hidden from spectators. The results will show here.</p>
          {extras}
        </section>
      )}
    </Screen>
  );
}

function OwnState() {
  const { me, myRun } = useRoomStore();
  const run = myRun.value;
  if (!run && !me.value?.racing) return null;
  const place = run?.place ? ` ${ordinal(run.place)}` : "";
  const done =
    run?.time == null ? "You gave up." : `You finished${place} in ${clockTime(run.time)}.`;
  return (
    <div class="own-state">
      <p role="status" aria-label="Status">
        {run ? done : "This race began without you. You have a seat in the next one."}
      </p>
      <MissedSet />
    </div>
  );
}
