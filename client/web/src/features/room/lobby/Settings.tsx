// The host's settings: a preset that says whom the race is for, and each setting one tap further.
// A class has no presets, since it was made with settings that suit it.

import { useId } from "preact/hooks";
import { isClass } from "../../../net/classes";
import { useRoomStore } from "../../../net/context";
import { dotted } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { DEFAULT_FORMAT, FORMATS, type RoomView } from "../../../protocol.gen";
import { matchFormatOf } from "../../match/round";
import { summaryOf, useConfigure } from "./configure";
import { FormatPicture } from "./FormatPictures";
import { OnlyWatch } from "./Me";
import { RaceSettings } from "./RaceSettings";
import { RoomSettings } from "./RoomSettings";
import { SetAside } from "./SetAside";
import { Targets } from "./Targets";
import { Teamwork } from "./Teamwork";
import "./Settings.css";

const presets = () => ({
  race: {
    title: t("preset|Race"),
    whom: t("For friends who are about as quick as each other."),
    setup: { evened: false, rounds: 0 },
  },
  evened: {
    title: t("Evened"),
    whom: t("For mixed ages and skills: slower racers need fewer sets."),
    setup: { evened: true, rounds: 0 },
  },
  together: {
    title: t("Together"),
    whom: t("For a family: one table, one side, and nobody loses."),
    setup: {
      evened: false,
      rounds: 0,
      format: "together",
      hints: true,
      line: { format: "together", goal: 0, seconds: 0 },
    } as const,
  },
  club: {
    title: t("Club night"),
    whom: t("For a crowd: several rounds, and a champion."),
    setup: { evened: false, rounds: 5 },
  },
});

/** Whatever else is changed, a room is one of the four. */
const presetOf = (room: RoomView): keyof ReturnType<typeof presets> =>
  !FORMATS[room.rules.format].ranks
    ? "together"
    : matchFormatOf(room).hasEnd
      ? "club"
      : room.rules.evened
        ? "evened"
        : "race";

export function Settings({ room }: { room: RoomView }) {
  const { amOwner } = useRoomStore();
  // A crowd's host often runs it from a projector.
  const isClub = !isClass(room) && presetOf(room) === "club";
  return (
    <section class="panel settings" aria-label={t("Settings")}>
      {isClass(room) ? (
        <p class="preset-words">
          <Summary room={room} />
        </p>
      ) : (
        <Presets room={room} />
      )}
      <SetAside room={room} by="preset" />
      {room.rules.evened && <Targets room={room} />}
      {room.rules.teamwork && <Teamwork room={room} />}
      {isClub && <OnlyWatch />}
      <details class="more-settings">
        <summary>{t("More settings")}</summary>
        <RaceSettings room={room} />
        {!isClub && <OnlyWatch />}
        {amOwner.value && <RoomSettings room={room} />}
      </details>
    </section>
  );
}

const Summary = ({ room }: { room: RoomView }) => (
  <b>{dotted(summaryOf(room), room.known_deal && t("known deal"))}</b>
);

function Presets({ room }: { room: RoomView }) {
  const { change, mayChangeMatch } = useConfigure(room);
  const id = useId();
  const all = presets();
  const current = presetOf(room);
  const asRace = current === "together" ? { format: DEFAULT_FORMAT, hints: false } : {};
  return (
    <>
      <div class="presets" role="radiogroup" aria-label={t("Preset")} aria-describedby={id}>
        {Object.entries(all).map(([name, { title, whom, setup }]) => (
          <label key={name} title={whom}>
            <input
              type="radio"
              name={id}
              checked={name === current}
              disabled={name !== current && setup.rounds !== room.rounds && !mayChangeMatch}
              onChange={() => change("preset", { ...asRace, ...setup })}
            />
            <span>{title}</span>
          </label>
        ))}
      </div>
      <p id={id} class="preset-words">
        {current === "together" && <FormatPicture format={room.rules.format} />}
        {all[current].whom}
        <Summary room={room} />
      </p>
    </>
  );
}
