// Who is in the room, this player's name, and what the host can do about someone.

import { useRef, useState } from "preact/hooks";
import { count } from "../lib/format";
import { undoable } from "../lib/undo";
import type { Request } from "../net/session";
import { MAX_NAME_LENGTH, type RoomView, type SeatView } from "../protocol.gen";
import { useClient, useRoomStore, useSession } from "../state/context";
import { Dialog } from "../ui/Dialog";
import { Toggle } from "../ui/fields";
import { Scrolling } from "../ui/Scrolling";
import { showError } from "../ui/toast";
import { useCommand } from "../ui/useCommand";
import { BOT_LEVELS, PlayerName, SignalBars } from "./PlayerName";

const TYPING_PAUSE = 400;

export function People({ room }: { room: RoomView }) {
  const { amHost, me, mySeat, seats } = useRoomStore();
  const send = useCommand();
  const present = [...seats.value.values()].filter(({ presence }) => presence !== "left");
  const racers = present.filter(({ racing }) => racing).length;
  const ready = present.filter((seat) => seat.ready).length;
  const series = present.some(({ points }) => points > 0);
  const [managed, setManaged] = useState<number | null>(null);
  // Whoever left is still in the results, and the host may need to take their name out.
  const listed = amHost.value
    ? [...seats.value.values()].filter(
        ({ kind, presence }) => presence !== "left" || kind === "human",
      )
    : present;
  const subject = listed.find(({ seat }) => seat === managed);

  return (
    <section class="panel people" aria-label="People">
      {me.value && <NameField seat={me.value} room={room} />}
      {me.value && room.kind === "hosted" && (
        <Toggle
          label="I will only watch"
          checked={!me.value.racing}
          onChange={(watching) => send({ type: "take_part", racing: !watching })}
        />
      )}
      <h2 class="muted">
        {count(racers, "racer")}
        {ready > 0 && ` · ${ready} ready`}
      </h2>
      <Scrolling label="Everyone here">
        <ul>
          {listed.map((seat) => (
            <li key={seat.seat}>
              <PlayerName seat={seat} />
              <span class={seat.ready ? "good" : "muted"}>
                {labelsOf(seat, room, series, mySeat.value)}
              </span>
              <SignalBars seat={seat} />
              {amHost.value && seat.seat !== mySeat.value && seat.seat !== room.owner && (
                <button
                  type="button"
                  class="icon"
                  aria-label={`Manage ${seat.name}`}
                  aria-haspopup="dialog"
                  onClick={() => setManaged(seat.seat)}
                >
                  <svg viewBox="0 0 24 24" aria-hidden="true">
                    <path d="M5 12h1M11.5 12h1M18 12h1" />
                  </svg>
                </button>
              )}
            </li>
          ))}
        </ul>
      </Scrolling>
      {subject && amHost.value && <Manage seat={subject} onClose={() => setManaged(null)} />}
    </section>
  );
}

function labelsOf(seat: SeatView, room: RoomView, series: boolean, you: number | null): string {
  const labels = [
    seat.seat === you && "you",
    seat.seat === room.host && (room.host === room.owner ? "host" : "stand-in host"),
    seat.seat === room.owner && room.host !== room.owner && "owner",
    seat.presence === "left" && "left",
    seat.level && BOT_LEVELS[seat.level].toLowerCase(),
    !seat.racing && "watching",
    seat.presence === "away" && "away",
    seat.ready && "ready",
    series && seat.racing && count(seat.points, "pt"),
  ];
  return labels.filter(Boolean).join(" · ");
}

function NameField({ seat, room }: { seat: SeatView; room: RoomView }) {
  const { command } = useSession();
  const { saveName } = useClient().identity;
  // While someone types, the field is theirs. Otherwise it shows the name that the room has.
  const [draft, setDraft] = useState<string | null>(null);
  const pause = useRef<number | undefined>(undefined);
  // A draft is sent once, or leaving the field would undo the host's reset.
  const unsent = useRef(false);
  const commit = (typed: string) => {
    unsent.current = false;
    clearTimeout(pause.current);
    const name = [...typed.trim()].slice(0, MAX_NAME_LENGTH).join("");
    return command({ type: "rename", name }).then(() => saveName(name), showError);
  };
  const finish = async () => {
    if (draft === null) return;
    if (unsent.current) await commit(draft);
    setDraft((latest) => (latest === draft ? null : latest));
  };
  return (
    <label class="field name">
      Your name
      <input
        value={draft ?? seat.name}
        maxLength={2 * MAX_NAME_LENGTH}
        readOnly={room.generated_names}
        dir="auto"
        autocomplete="off"
        enterkeyhint="done"
        onInput={({ currentTarget: { value } }) => {
          setDraft(value);
          unsent.current = true;
          clearTimeout(pause.current);
          pause.current = setTimeout(() => commit(value), TYPING_PAUSE);
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.isComposing && event.currentTarget.blur()
        }
        onBlur={finish}
      />
    </label>
  );
}

function Manage({ seat, onClose }: { seat: SeatView; onClose(): void }) {
  const send = useCommand();
  const choice = (label: string, request: Request) => (
    <button
      type="button"
      onClick={() => {
        send(request);
        onClose();
      }}
    >
      {label}
    </button>
  );
  const isPerson = seat.kind === "human";
  return (
    <Dialog title={seat.name} onClose={onClose}>
      <div class="stack">
        {isPerson &&
          seat.presence === "here" &&
          choice("Make host", { type: "hand_over", seat: seat.seat })}
        {isPerson && choice("Reset name", { type: "reset_name", seat: seat.seat })}
        {seat.presence !== "left" && (
          <button
            type="button"
            onClick={() =>
              undoable(`Removing ${seat.name}`, () => send({ type: "remove", seat: seat.seat }))
            }
          >
            Remove from room
          </button>
        )}
      </div>
    </Dialog>
  );
}
