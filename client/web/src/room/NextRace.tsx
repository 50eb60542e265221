// The buttons that lead to the next race, which depend on who is looking.

import { useState } from "preact/hooks";
import type { AddBot } from "../protocol.gen";
import { useClient, useRoomStore } from "../state/context";
import { useNavigation } from "../state/navigation";
import { useCommand } from "../ui/useCommand";
import { BOT_LEVELS } from "./PlayerName";

export function TakeSeat({ primary = true }) {
  const { room } = useRoomStore();
  const { goToRoom } = useNavigation();
  const { savedName } = useClient().identity;
  const { code = "", kind, locked } = room.value ?? {};
  const sit = () => goToRoom({ type: "join", code, name: savedName() });
  return (
    kind === "hosted" &&
    !locked && (
      <button type="button" class={primary ? "primary" : "quiet"} onClick={sit}>
        Take a seat
      </button>
    )
  );
}

/** The host's press starts the race. Anyone else's tells the host that they are ready. */
export function NextRace({ rematch }: { rematch: boolean }) {
  const { amHost, me } = useRoomStore();
  const send = useCommand();
  const seat = me.value;
  if (!seat) return <TakeSeat />;
  const press = () =>
    send(amHost.value ? { type: "start" } : { type: "ready", ready: !seat.ready });
  const waits = !amHost.value && seat.ready;
  return (
    <button
      type="button"
      class={waits ? "on" : "primary"}
      aria-pressed={amHost.value ? undefined : waits}
      onClick={press}
    >
      {rematch ? "Rematch" : amHost.value ? "Start race" : "Ready"}
    </button>
  );
}

export function BotAdder() {
  const send = useCommand();
  const [level, setLevel] = useState<AddBot["level"]>("medium");
  return (
    <span class="joined">
      <button type="button" data-repeats onClick={() => send({ type: "add_bot", level })}>
        Add a bot
      </button>
      <select
        aria-label="Bot level"
        value={level}
        onChange={(event) => setLevel(event.currentTarget.value as AddBot["level"])}
      >
        {Object.entries(BOT_LEVELS).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </span>
  );
}
