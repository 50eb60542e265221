// Who sits at the screen, and what they play. No name is stored here: a player of the device is
// looked up each time, and a guest goes by their animal.

import { MODE_NAMES, type Mode } from "../../engine/codes";
import { savedPlayer } from "../../net/identity";
import { animalName } from "../../platform/i18n/names";
import { playerId } from "../../platform/storage/players";
import { lastMode } from "../../platform/storage/prefs";
import { ANIMALS, type Avatar, COLORS } from "../../protocol.gen";
import { playersHere } from "../devices/switching";

export const FEWEST = 2;
export const MOST = 4;
/** In seconds. */
export const HEAD_STARTS = [0, 5, 10, 20];

type Animal = Avatar["animal"];

export interface Seat {
  /** The id of a player of the device. Once they are gone, the seat is a guest's. */
  player?: string;
  animal: Animal;
  headStart: number;
}

export interface Setup {
  seats: readonly Seat[];
  together: boolean;
  mode: Mode;
}

export interface Person {
  player?: string;
  name: string;
  avatar: Avatar;
}

const GUESTS: readonly Animal[] = ["fox", "panda", "frog", "owl", ...ANIMALS];

/** A device's only player is as good as a guest until they have a name. */
export const knownPlayers = () =>
  playersHere().filter(({ id }, _, all) => all.length > 1 || savedPlayer(id).name.get());

/** No two have the same color, and no guest has another's animal. */
export function peopleAt(seats: readonly Seat[]): Person[] {
  const known = knownPlayers();
  const players = seats.map((seat) => known.find(({ id }) => id === seat.player));
  const animals = players.map((player) => player?.avatar?.animal);
  const colors: Avatar["color"][] = [];
  return seats.map((seat, index) => {
    const player = players[index];
    const animal = animals[index] ?? firstFree([seat.animal, ...GUESTS], animals);
    const color = firstFree([player?.avatar?.color, ...COLORS], colors);
    animals[index] = animal;
    colors.push(color);
    const name = player?.name ?? animalName(animal);
    return { player: player?.id, name, avatar: { animal, color } };
  });
}

const firstFree = <T>(wanted: (T | undefined)[], taken: (T | undefined)[]) =>
  wanted.find((each) => each && !taken.includes(each)) as T;

/** With one more seat: this page's player, else another of the device's, else a guest. */
export function withSeat(seats: readonly Seat[]): Seat[] {
  const free = knownPlayers().filter(({ id }) => seats.every((seat) => seat.player !== id));
  const player = (free.find(({ id }) => id === playerId) ?? free[0])?.id;
  const animal = firstFree(
    [...GUESTS],
    peopleAt(seats).map(({ avatar }) => avatar.animal),
  );
  return [...seats, { player, animal, headStart: 0 }];
}

const isSeat = (seat: Seat | null) =>
  !!seat && ANIMALS.includes(seat.animal) && HEAD_STARTS.includes(seat.headStart);

export function isSetup(found: unknown): found is Setup {
  const { seats, together, mode } = (found ?? {}) as Setup;
  const fits = Array.isArray(seats) && seats.length >= FEWEST && seats.length <= MOST;
  return fits && seats.every(isSeat) && typeof together === "boolean" && MODE_NAMES.includes(mode);
}

export const usualSetup = (): Setup => ({
  seats: withSeat(withSeat([])),
  together: true,
  mode: lastMode.peek(),
});
