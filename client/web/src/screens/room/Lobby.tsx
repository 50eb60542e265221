// A room between races.

import { rulesName } from "../../lib/format";
import type { RoomView } from "../../protocol.gen";
import { Invite } from "../../room/Invite";
import { BotAdder, NextRace } from "../../room/NextRace";
import { People } from "../../room/People";
import { ReactionBar } from "../../room/Reactions";
import { Settings } from "../../room/Settings";
import { useRoomStore } from "../../state/context";
import { useNow } from "../../state/hooks";
import { Screen } from "../../ui/Screen";
import { LeaveButton, Watching } from "./controls";

export function Lobby({ room, onResults }: { room: RoomView; onResults?: () => void }) {
  const { amHost, me, nameOf } = useRoomStore();
  if (room.starts_by !== null) return <QuickLobby room={room} startsBy={room.starts_by} />;
  return (
    <Screen
      kind="wide lobby"
      title={me.value ? "Room" : "Watching a room"}
      corner={<Watching room={room} />}
      footer={
        <>
          {amHost.value ? (
            <BotAdder />
          ) : (
            <p class="muted">
              <bdi>{nameOf(room.host)}</bdi> starts the race.
            </p>
          )}
          <NextRace rematch={false} />
        </>
      }
    >
      <div class="column">
        <Invite room={room} />
      </div>
      <div class="column">
        <People room={room} />
      </div>
      <div class="column">
        <Settings room={room} />
        <ReactionBar />
        <div class="row">
          {onResults && (
            <button type="button" class="quiet" onClick={onResults}>
              Last results
            </button>
          )}
          <LeaveButton />
        </div>
      </div>
    </Screen>
  );
}

function QuickLobby({ room, startsBy }: { room: RoomView; startsBy: number }) {
  const left = Math.max(1, Math.ceil((startsBy - useNow(1000, startsBy)) / 1000));
  return (
    <Screen kind="page" title="Quick race" corner={<Watching room={room} />}>
      <section class="panel problem">
        <h2>Looking for racers… {left}</h2>
        <p class="muted">{rulesName(room.rules)}. Bots take any empty seats.</p>
      </section>
      <People room={room} />
      <LeaveButton />
    </Screen>
  );
}
