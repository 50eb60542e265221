// The settings that most rooms leave alone, behind one disclosure.

import { MATCH_FORMATS } from "../../../formats.gen";
import { useRoomStore } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { formatName, teamsOf } from "../../../platform/i18n/words";
import { FORMATS, type RoomView } from "../../../protocol.gen";
import { Choice, DealCodeForm, Toggle } from "../../../ui/fields";
import { matchFormatOf, matchTitleOf } from "../../match/round";
import { useConfigure } from "./configure";

const switches = () => [
  { value: false, label: t("Off") },
  { value: true, label: t("On") },
];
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
  [0, 2, 3, 4].map((value) => ({ value, label: value ? teamsOf(value) : t("teams|None") }));
const namings = () =>
  [
    { value: "typed", label: t("Typed") },
    { value: "generated", label: t("Generated only") },
    { value: "locked", label: t("Locked") },
  ] as const;

export function MoreSettings({ room }: { room: RoomView }) {
  const { amHost, amOwner, me } = useRoomStore();
  const { configure, setter } = useConfigure();
  const { rules } = room;
  // An outsider gets generated names whatever the setting is.
  const isOutsider = room.private && !me.value;
  const wasListed =
    room.generated_names && !isOutsider && (room.public || room.names !== "generated");
  return (
    <details class="more-settings">
      <summary>{t("More settings")}</summary>
      <MatchChoices room={room} />
      <Choice
        label={t("Hints")}
        value={rules.hints}
        onChange={setter("hints")}
        options={switches()}
      />
      {!rules.seconds && !FORMATS[rules.format].shared && (
        <Toggle
          label={t("Let everyone finish")}
          checked={!room.cutoff}
          onChange={amHost.value ? (waits) => configure({ cutoff: !waits }) : undefined}
        />
      )}
      <Choice
        label={t("Spectators")}
        value={room.spectators}
        onChange={setter("spectators")}
        options={sights()}
      />
      {amOwner.value && room.private && room.spectators !== "nothing" && !room.generated_names && (
        <Toggle
          label={t("Spectators see typed names")}
          checked={room.spectator_names}
          note={
            room.spectator_names
              ? t("Anyone who watches can read them.")
              : t("They now see generated ones.")
          }
          onChange={setter("spectator_names")}
        />
      )}
      <Choice
        label={t("Delay")}
        value={room.delay}
        note={room.delay ? t("Whoever is not racing sees the race this much later.") : undefined}
        onChange={setter("delay")}
        options={delays()}
      />
      <Choice
        label={t("Names")}
        value={wasListed ? "generated" : room.names}
        note={
          room.names === "locked" && !wasListed ? t("Only the host can change them.") : undefined
        }
        onChange={wasListed ? undefined : setter("names")}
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
      {amOwner.value && <AccessToggles room={room} wasListed={wasListed} />}
      {amHost.value &&
        (room.known_deal ? (
          <button type="button" onClick={() => configure({ deal: "" })}>
            {t("Use a fresh deal")}
          </button>
        ) : (
          <DealCodeForm action={t("Use this deal")} onSubmit={(deal) => configure({ deal })} />
        ))}
    </details>
  );
}

function MatchChoices({ room }: { room: RoomView }) {
  const { configure, matchIsFixed } = useConfigure();
  const canChange = useRoomStore().amOwner.value && !matchIsFixed;
  const { format } = room.rules;
  const { eliminates, summary } = matchFormatOf(room);
  const teamless = eliminates ? matchTitleOf(room) : FORMATS[format].shared && formatName(format);
  const noTeams = teamless && t("{format} has no teams.", { format: teamless });
  const setRounds = (rounds: RoomView["rounds"]) =>
    configure({ rounds, teams: matchFormatOf({ rounds }).eliminates ? 0 : undefined });
  return (
    <>
      <Choice
        label={t("Rounds")}
        value={room.rounds}
        note={summary?.()}
        onChange={canChange ? setRounds : undefined}
        options={lengths()}
      />
      <Choice
        label={t("Teams")}
        value={room.teams}
        note={
          matchIsFixed
            ? t("Rounds and teams stay as they are during a match.")
            : noTeams || undefined
        }
        onChange={canChange && !noTeams ? (teams) => configure({ teams }) : undefined}
        options={teamCounts()}
      />
    </>
  );
}

function AccessToggles({ room, wasListed }: { room: RoomView; wasListed: boolean }) {
  const { configure } = useConfigure();
  return (
    <>
      <Toggle
        label={t("Lock the room")}
        checked={room.locked}
        onChange={(locked) => configure({ locked })}
      />
      <Toggle
        label={t("Hide the code")}
        checked={room.hide_code}
        onChange={(hide_code) => configure({ hide_code })}
      />
      {!room.kept && (
        <Toggle
          label={t("List it publicly")}
          checked={room.public}
          onChange={(value) => configure({ public: value })}
        />
      )}
      {!wasListed && !room.kept && (
        <p class="notice">{t("A room that was once listed shows generated names for good.")}</p>
      )}
    </>
  );
}
