// The settings that most rooms leave alone, behind one disclosure.

import { FORMATS, type RoomView } from "../protocol.gen";
import { useRoomStore } from "../state/context";
import { Choice, DealCodeForm, Toggle } from "../ui/fields";
import { roundsName, useConfigure } from "./configure";

const HINTS = [
  { value: false, label: "Off" },
  { value: true, label: "On" },
];
const SIGHTS = [
  { value: "tables", label: "See the tables" },
  { value: "progress", label: "See progress only" },
  { value: "nothing", label: "See nothing" },
] as const;
const DELAYS = [0, 10, 30].map((value) => ({ value, label: value ? `${value} seconds` : "None" }));
const ROUNDS = ([0, 3, 5, 10, "knockout"] as const).map((value) => ({
  value,
  label: roundsName(value),
}));
const TEAMS = [0, 2, 3, 4].map((value) => ({ value, label: value ? `${value} teams` : "None" }));
const NAMINGS = [
  { value: "typed", label: "Typed" },
  { value: "generated", label: "Generated only" },
  { value: "locked", label: "Locked" },
] as const;

export function MoreSettings({ room }: { room: RoomView }) {
  const { amHost } = useRoomStore();
  const { configure, setter } = useConfigure();
  const { rules } = room;
  const wasListed = room.generated_names && (room.public || room.names !== "generated");
  return (
    <details class="more-settings">
      <summary>More settings</summary>
      <MatchChoices room={room} />
      <Choice label="Hints" value={rules.hints} onChange={setter("hints")} options={HINTS} />
      {!rules.seconds && !FORMATS[rules.format].shared && (
        <Toggle
          label="Let everyone finish"
          checked={!room.cutoff}
          onChange={amHost.value ? (waits) => configure({ cutoff: !waits }) : undefined}
        />
      )}
      <Choice
        label="Spectators"
        value={room.spectators}
        onChange={setter("spectators")}
        options={SIGHTS}
      />
      <Choice
        label="Delay"
        value={room.delay}
        note={room.delay ? "Whoever is not racing sees the race this much later." : undefined}
        onChange={setter("delay")}
        options={DELAYS}
      />
      <Choice
        label="Names"
        value={wasListed ? "generated" : room.names}
        note={room.names === "locked" && !wasListed ? "Only the host can change them." : undefined}
        onChange={wasListed ? undefined : setter("names")}
        options={NAMINGS}
      />
      {wasListed && (
        <p class="notice">
          {room.public
            ? "This room is listed publicly, so it shows generated names only."
            : "This room was listed publicly, so it keeps to generated names. A new room shows typed ones."}
        </p>
      )}
      {amHost.value && (
        <>
          <AccessToggles room={room} wasListed={wasListed} />
          {room.known_deal ? (
            <button type="button" onClick={() => configure({ deal: "" })}>
              Use a fresh deal
            </button>
          ) : (
            <DealCodeForm action="Use this deal" onSubmit={(deal) => configure({ deal })} />
          )}
        </>
      )}
    </details>
  );
}

function MatchChoices({ room }: { room: RoomView }) {
  const { configure, matchIsFixed } = useConfigure();
  const canChange = useRoomStore().amHost.value && !matchIsFixed;
  const format = FORMATS[room.rules.format];
  const knockout = room.rounds === "knockout";
  const noTeams = knockout
    ? "A knockout has no teams."
    : format.shared && `${format.title} has no teams.`;
  const setRounds = (rounds: RoomView["rounds"]) =>
    configure({ rounds, teams: rounds === "knockout" ? 0 : undefined });
  return (
    <>
      <Choice
        label="Rounds"
        value={room.rounds}
        note={knockout ? "The slower half drops out each round, down to a final." : undefined}
        onChange={canChange ? setRounds : undefined}
        options={ROUNDS}
      />
      <Choice
        label="Teams"
        value={room.teams}
        note={
          matchIsFixed ? "Rounds and teams stay as they are during a match." : noTeams || undefined
        }
        onChange={canChange && !noTeams ? (teams) => configure({ teams }) : undefined}
        options={TEAMS}
      />
    </>
  );
}

function AccessToggles({ room, wasListed }: { room: RoomView; wasListed: boolean }) {
  const { configure } = useConfigure();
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
      {!wasListed && !standsIn && (
        <p class="notice">A room that was once listed shows generated names for good.</p>
      )}
    </>
  );
}
