// The host's choices for partners: how they share the sets out, and whether there is a clock.

import { useId } from "preact/hooks";
import { useRoomStore } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { formatName, teamworkNames } from "../../../platform/i18n/words";
import { FORMATS, MAX_PARTNERS, MODES, type RoomView, type Rules } from "../../../protocol.gen";
import { Toggle } from "../../../ui/fields";
import { useConfigure } from "./configure";

const USUAL_SECONDS = 120;

const ways = () =>
  [
    ["pairs", t("Each set needs two people: one picks two cards, and another taps the third.")],
    ["turns", t("One person looks at a time, and the others can point at one card.")],
    ["free", t("Anyone takes any set, alone or with a partner.")],
  ] as const;

export const howToShare = ({ teamwork }: Rules) => ways().find(([way]) => way === teamwork)?.[1];

export function Teamwork({ room }: { room: RoomView }) {
  const { change, configure } = useConfigure(room);
  const id = useId();
  const { format, mode, seconds, teamwork } = room.rules;
  const setClock = (isOn: boolean) =>
    change("preset", { line: { format, goal: 0, seconds: isOn ? USUAL_SECONDS : 0 } });
  return (
    <>
      <div class="presets" role="radiogroup" aria-label={t("Teamwork")} aria-describedby={id}>
        {ways().map(([way]) => (
          <label key={way}>
            <input
              type="radio"
              name={id}
              checked={way === teamwork}
              onChange={() => configure({ teamwork: way })}
            />
            <span>{teamworkNames()[way]}</span>
          </label>
        ))}
      </div>
      <p id={id} class="preset-words">
        {howToShare(room.rules)}
      </p>
      {!FORMATS[format].ranks && MODES[mode].clock && (
        <Toggle
          label={t("Against the clock")}
          note={t("The room keeps your best together.")}
          checked={!!seconds}
          onChange={setClock}
        />
      )}
      <TooMany room={room} />
    </>
  );
}

/** Said before the start is refused, with the way out. */
function TooMany({ room }: { room: RoomView }) {
  const { change, mayChangeMatch } = useConfigure(room);
  const racers = [...useRoomStore().seats.value.values()].filter(({ racing }) => racing);
  const isFull = ({ terms }: (typeof racers)[number]) =>
    racers.filter((each) => each.terms.team === terms.team).length > MAX_PARTNERS;
  if (!racers.some(isFull)) return null;
  return (
    <>
      <p class="notice set-aside" role="status">
        {t("A table seats up to {most} people. Make more tables, or let some watch.", {
          most: MAX_PARTNERS,
        })}
      </p>
      {mayChangeMatch && !room.fits_teams && (
        <button type="button" onClick={() => change("preset", { format: "teams", teams: 0 })}>
          {room.teams ? t("Tables of four") : formatName("teams")}
        </button>
      )}
    </>
  );
}
