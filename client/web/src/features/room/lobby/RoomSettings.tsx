// The owner's settings: the match, who gets in, and what spectators see.

import { MATCH_FORMATS } from "../../../formats.gen";
import { t } from "../../../platform/i18n/i18n";
import { formatName, teamsOf } from "../../../platform/i18n/words";
import { FORMATS, MAX_TEAMS, type RoomView } from "../../../protocol.gen";
import { Choice, Toggle } from "../../../ui/fields";
import { matchFormatOf, matchTitleOf } from "../../match/round";
import { useConfigure } from "./configure";
import { SetAside } from "./SetAside";
import { hasTeamTables } from "./setup";
import { upTo } from "./Targets";

const sights = () =>
  [
    { value: "tables", label: t("See the tables") },
    { value: "progress", label: t("See progress only") },
    { value: "nothing", label: t("See nothing") },
  ] as const;
const delays = () =>
  [0, 10, 30].map((value) => ({
    value,
    label: value
      ? t("{seconds, plural, one{# second} other{# seconds}}", { seconds: value })
      : t("None"),
  }));
const lengths = () =>
  MATCH_FORMATS.map((each) => ({ value: each.rounds, label: matchTitleOf(each) }));
const teamCounts = () =>
  upTo(MAX_TEAMS)
    .slice(1)
    .map((value) => ({ value, label: teamsOf(value) }));
const namings = () =>
  [
    { value: "typed", label: t("Typed") },
    { value: "generated", label: t("Generated only") },
    { value: "locked", label: t("Locked") },
  ] as const;

export const RoomSettings = ({ room }: { room: RoomView }) => (
  <>
    <h2 class="muted">{t("Match")}</h2>
    <MatchChoices room={room} />
    <h2 class="muted">{t("Room")}</h2>
    <Access room={room} />
    <h2 class="muted">{t("Spectators and streaming")}</h2>
    <Streaming room={room} />
  </>
);

function MatchChoices({ room }: { room: RoomView }) {
  const { change, matchIsFixed } = useConfigure(room);
  const { format } = room.rules;
  const { eliminates, summary } = matchFormatOf(room);
  const teamless = eliminates
    ? matchTitleOf(room)
    : FORMATS[format].one_table && formatName(format);
  const noTeams = teamless && t("{format} has no teams.", { format: teamless });
  const open = { value: 0, label: hasTeamTables(format) ? t("Tables of four") : t("teams|None") };
  // One side that is split into teams plays at team tables.
  const setTeams = (teams: number) =>
    change("teams", FORMATS[format].ranks ? { teams } : { teams, format: "teams" });
  return (
    <>
      <Choice
        label={t("Rounds")}
        value={room.rounds}
        note={summary?.()}
        onChange={matchIsFixed ? undefined : (rounds) => change("rounds", { rounds })}
        options={lengths()}
      />
      <SetAside room={room} by="rounds" />
      <Choice
        label={t("Teams")}
        value={room.fits_teams ? 0 : room.teams}
        note={
          matchIsFixed
            ? t("Rounds and teams stay as they are during a match.")
            : noTeams || undefined
        }
        onChange={matchIsFixed || noTeams ? undefined : setTeams}
        options={[open, ...teamCounts()]}
      />
      <SetAside room={room} by="teams" />
    </>
  );
}

function Access({ room }: { room: RoomView }) {
  const { configure } = useConfigure(room);
  const wasListed = room.generated_names && (room.public || room.names !== "generated");
  return (
    <>
      <Choice
        label={t("Names")}
        value={wasListed ? "generated" : room.names}
        note={
          room.names === "locked" && !wasListed ? t("Only the host can change them.") : undefined
        }
        onChange={wasListed ? undefined : (names) => configure({ names })}
        options={namings()}
      />
      {wasListed && (
        <p class="notice">
          {room.public
            ? t("This room is listed publicly, so it shows generated names only.")
            : t(
                "This room was listed publicly, so it keeps to generated names. A new room shows typed ones.",
              )}
        </p>
      )}
      <Toggle
        label={t("Lock the room")}
        checked={room.locked}
        onChange={(locked) => configure({ locked })}
      />
      {!room.kept && (
        <Toggle
          label={t("List it publicly")}
          checked={room.public}
          note={
            wasListed ? undefined : t("A room that was once listed shows generated names for good.")
          }
          onChange={(value) => configure({ public: value })}
        />
      )}
    </>
  );
}

function Streaming({ room }: { room: RoomView }) {
  const { configure } = useConfigure(room);
  return (
    <>
      <Choice
        label={t("Spectators")}
        value={room.spectators}
        onChange={(spectators) => configure({ spectators })}
        options={sights()}
      />
      {room.private && room.spectators !== "nothing" && !room.generated_names && (
        <Toggle
          label={t("Spectators see typed names")}
          checked={room.spectator_names}
          note={
            room.spectator_names
              ? t("Anyone who watches can read them.")
              : t("They now see generated ones.")
          }
          onChange={(spectator_names) => configure({ spectator_names })}
        />
      )}
      <Choice
        label={t("Delay")}
        value={room.delay}
        note={room.delay ? t("Whoever is not racing sees the race this much later.") : undefined}
        onChange={(delay) => configure({ delay })}
        options={delays()}
      />
      <Toggle
        label={t("Hide the code")}
        checked={room.hide_code}
        onChange={(hide_code) => configure({ hide_code })}
      />
    </>
  );
}
