// This tab's picture of its room, kept up from the server's events.

import { computed, signal } from "@preact/signals";
import type {
  BoardView,
  RaceView,
  Reacted,
  RoomView,
  RunView,
  SeatView,
  ServerMessage,
} from "../protocol.gen";

export type BySeat<T> = ReadonlyMap<number, T>;

export const room = signal<RoomView | null>(null);
export const race = signal<RaceView | null>(null);
export const seats = signal<BySeat<SeatView>>(new Map());
export const runs = signal<BySeat<RunView>>(new Map());
export const boards = signal<BySeat<BoardView>>(new Map());
export const showing = signal<readonly number[]>([]);
export const mySeat = signal<number | null>(null);
export const lastReaction = signal<Reacted | null>(null);

export const me = computed(() => seats.value.get(mySeat.value ?? 0));
export const myRun = computed(() => runs.value.get(mySeat.value ?? 0));
export const myBoard = computed(() => boards.value.get(mySeat.value ?? 0));
export const amHost = computed(() => mySeat.value !== null && room.value?.host === mySeat.value);
export const amRacing = computed(
  () => myRun.value?.status === "racing" && race.value?.phase !== "over",
);

export const nameOf = (seat: number | null | undefined, known = seats.value) =>
  known.get(seat ?? 0)?.name ?? "Someone";

export const bySeat = <T extends { seat: number }>(items: Iterable<T>): BySeat<T> =>
  new Map(Array.from(items, (item) => [item.seat, item]));

function setRace(next: RaceView | null) {
  if (next?.number !== race.value?.number) {
    runs.value = new Map();
    boards.value = new Map();
  }
  race.value = next;
}

export function forgetRoom() {
  setRace(null);
  room.value = mySeat.value = null;
}

export function mirror(event: ServerMessage) {
  switch (event.type) {
    case "snapshot":
      room.value = event.room;
      setRace(event.race);
      seats.value = bySeat(event.seats);
      runs.value = bySeat(event.runs);
      showing.value = [];
      break;
    case "update": {
      if (event.room) room.value = event.room;
      if (event.race) setRace(event.race);
      if (event.runs) runs.value = bySeat([...runs.value.values(), ...event.runs]);
      if (event.seats || event.gone) {
        const known = [...seats.value.values(), ...(event.seats ?? [])];
        seats.value = bySeat(known.filter(({ seat }) => !event.gone?.includes(seat)));
      }
      break;
    }
    case "board":
      boards.value = bySeat([...boards.value.values(), event.board]);
      break;
    case "showing":
      showing.value = event.seats;
      break;
    case "reacted":
      lastReaction.value = event;
      break;
    case "entered":
      mySeat.value = event.seat;
  }
}
