// The room's settings: the host changes them, and everyone sees them.

import { goalsOf } from "../lib/format";
import { type Configure, FORMATS, MODES, type RoomView, type Rules } from "../protocol.gen";
import { useRoomStore } from "../state/context";
import { Choice, DealCodeForm, Toggle } from "../ui/fields";
import { useCommand } from "../ui/useCommand";

type Change = Omit<Configure, "type" | "seq">;

const SPECTATOR_OPTIONS = [
  { value: "tables", label: "See the tables" },
  { value: "progress", label: "See progress only" },
  { value: "nothing", label: "See nothing" },
] as const;

function useConfigure() {
  const send = useCommand();
  return (change: Change) => send({ type: "configure", ...change });
}

export function Settings({ room }: { room: RoomView }) {
  const { amHost } = useRoomStore();
  const configure = useConfigure();
  const { rules } = room;
  const setter = <Name extends keyof Change>(name: Name) =>
    amHost.value ? (value: Change[Name]) => configure({ [name]: value }) : undefined;
  const modes = Object.keys(MODES) as Rules["mode"][];
  const formats = Object.keys(FORMATS) as Rules["format"][];
  return (
    <section class="panel" aria-label="Settings">
      <Choice
        label="Mode"
        value={rules.mode}
        onChange={setter("mode")}
        options={modes.map((value) => ({
          value,
          label: MODES[value].title,
          disabled: !goalsOf({ ...rules, mode: value }).length,
        }))}
      />
      <Choice
        label="Format"
        value={rules.format}
        note={FORMATS[rules.format].summary}
        onChange={setter("format")}
        options={formats.map((value) => ({
          value,
          label: FORMATS[value].title,
          disabled: !goalsOf({ ...rules, format: value }).length,
        }))}
      />
      <Choice
        label="Finish line"
        value={rules.goal}
        onChange={setter("goal")}
        options={goalsOf(rules).map(({ goal, name }) => ({ value: goal, label: name }))}
      />
      <Choice
        label="Hints"
        value={rules.hints}
        onChange={setter("hints")}
        options={[
          { value: false, label: "Off" },
          { value: true, label: "On" },
        ]}
      />
      <Choice
        label="Spectators"
        value={room.spectators}
        onChange={setter("spectators")}
        options={[...SPECTATOR_OPTIONS]}
      />
      {room.known_deal && (
        <p class="notice">The next race uses a known deal, entered by the host.</p>
      )}
      {room.generated_names && (
        <p class="notice">
          {room.public
            ? "This room is listed publicly, so it shows generated names only."
            : "This room was listed publicly, so it keeps to generated names. A new room shows typed ones."}
        </p>
      )}
      {amHost.value && (
        <details>
          <summary>More settings</summary>
          <AccessToggles room={room} />
          {room.known_deal ? (
            <button type="button" onClick={() => configure({ deal: "" })}>
              Use a fresh deal
            </button>
          ) : (
            <DealCodeForm action="Use this deal" onSubmit={(deal) => configure({ deal })} />
          )}
        </details>
      )}
    </section>
  );
}

function AccessToggles({ room }: { room: RoomView }) {
  const configure = useConfigure();
  const standsIn = room.host !== room.owner;
  return (
    <>
      <Toggle
        label="Lock the room"
        checked={room.locked}
        onChange={(locked) => configure({ locked })}
      />
      <Toggle
        label="Hide the code"
        checked={room.hide_code}
        onChange={(hide_code) => configure({ hide_code })}
      />
      {(room.public || !standsIn) && (
        <Toggle
          label="List it publicly"
          checked={room.public}
          onChange={(value) => configure({ public: value })}
        />
      )}
      {!room.generated_names && !standsIn && (
        <p class="notice">A room that was once listed shows generated names for good.</p>
      )}
    </>
  );
}
