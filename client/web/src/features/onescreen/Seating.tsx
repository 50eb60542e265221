// Before a game: who plays, with or against each other, and which mode.

import { useState } from "preact/hooks";
import { MODE_NAMES } from "../../engine/codes";
import { t } from "../../platform/i18n/i18n";
import { animalName } from "../../platform/i18n/names";
import { stored } from "../../platform/storage/storage";
import { ANIMALS, MODES } from "../../protocol.gen";
import { Avatar, colorOf } from "../../ui/Avatar";
import { Screen } from "../../ui/Screen";
import {
  FEWEST,
  HEAD_STARTS,
  isSetup,
  knownPlayers,
  MOST,
  type Person,
  peopleAt,
  type Seat,
  type Setup,
  usualSetup,
  withSeat,
} from "./people";
import "../../ui/fields.css";
import "./Seating.css";

const lastSetup = stored("localStorage", "one-screen", (found) =>
  isSetup(found) ? found : usualSetup(),
);

interface Props {
  onStart(setup: Setup): void;
  /** Given while a game is unfinished. */
  onResume?(): void;
}

export function Seating({ onStart, onResume }: Props) {
  const [setup, setSetup] = useState(lastSetup.get);
  const { seats, together } = setup;
  const people = peopleAt(seats);
  const change = (some: Partial<Setup>) => {
    lastSetup.set({ ...setup, ...some });
    setSetup({ ...setup, ...some });
  };
  const tab = (label: string, isOn: boolean, some: Partial<Setup>) => (
    <button key={label} type="button" aria-pressed={isOn} onClick={() => change(some)}>
      {label}
    </button>
  );
  return (
    <Screen
      kind="page"
      title={t("Two at one screen")}
      footer={
        <>
          <button type="button" class={onResume ? "" : "primary"} onClick={() => onStart(setup)}>
            {onResume ? t("New game") : t("game|Start")}
          </button>
          {onResume && (
            <button type="button" class="primary" onClick={onResume}>
              {t("Resume")}
            </button>
          )}
        </>
      }
    >
      <div class="seating vstack">
        <ul aria-label={t("Players")}>
          {seats.map((seat, index) => (
            <Place
              key={index}
              seat={seat}
              index={index}
              people={people}
              onChange={(next) => change({ seats: seats.with(index, next) })}
              onRemove={
                seats.length > FEWEST
                  ? () => change({ seats: seats.filter((each) => each !== seat) })
                  : null
              }
            />
          ))}
        </ul>
        {seats.length < MOST && (
          <button type="button" class="quiet" onClick={() => change({ seats: withSeat(seats) })}>
            {t("Add a player")}
          </button>
        )}
        <div class="tabs" role="group" aria-label={t("Format")}>
          {tab(t("Together"), together, { together: true })}
          {tab(t("Against each other"), !together, { together: false })}
        </div>
        <div class="tabs" role="group" aria-label={t("Mode")}>
          {MODE_NAMES.map((mode) => tab(MODES[mode].title(), mode === setup.mode, { mode }))}
        </div>
        <p class="muted small">
          {t("See a set? Press your own button, then pick its three cards.")}{" "}
          {seats.some(({ headStart }) => headStart > 0) &&
            t("A head start gives the first look at new cards, and longer to pick.")}
        </p>
      </div>
    </Screen>
  );
}

interface PlaceProps {
  seat: Seat;
  index: number;
  people: Person[];
  onChange(seat: Seat): void;
  onRemove: (() => void) | null;
}

function Place({ seat, index, people, onChange, onRemove }: PlaceProps) {
  const { player, name, avatar } = people[index] as Person;
  const others = people.filter((_, each) => each !== index);
  const choose = (value: string) => {
    const animal = ANIMALS.find((each) => each === value);
    onChange({
      ...seat,
      animal: animal ?? seat.animal,
      player: animal ? undefined : value.slice(1),
    });
  };
  return (
    <li {...colorOf(avatar)}>
      <Avatar of={avatar} />
      <select
        aria-label={t("Player {number}", { number: index + 1 })}
        value={player === undefined ? avatar.animal : `#${player}`}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        {knownPlayers()
          .filter(({ id }) => others.every((other) => other.player !== id))
          .map((each) => (
            <option key={each.id} value={`#${each.id}`}>
              {each.name}
            </option>
          ))}
        <optgroup label={t("Guests")}>
          {ANIMALS.filter((each) => others.every((other) => other.avatar.animal !== each)).map(
            (animal) => (
              <option key={animal} value={animal}>
                {animalName(animal)}
              </option>
            ),
          )}
        </optgroup>
      </select>
      <select
        class="head-start"
        aria-label={t("Head start for {name}", { name })}
        value={seat.headStart}
        onChange={({ currentTarget }) => onChange({ ...seat, headStart: +currentTarget.value })}
      >
        {HEAD_STARTS.map((seconds) => (
          <option key={seconds} value={seconds}>
            {seconds ? t("{seconds} s head start", { seconds }) : t("No head start")}
          </option>
        ))}
      </select>
      {onRemove && (
        <button
          type="button"
          class="icon"
          aria-label={t("Play without {name}", { name })}
          onClick={onRemove}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M7 7l10 10M17 7L7 17" />
          </svg>
        </button>
      )}
    </li>
  );
}
