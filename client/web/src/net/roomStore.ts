// The room store: this tab's copy of its room, as signals. Only the server's events change it.

import { computed, signal } from "@preact/signals";
import { t } from "../platform/i18n/i18n";
import { shownName } from "../platform/i18n/names";
import type {
  BoardView,
  MatchView,
  RaceView,
  Reacted,
  RoomView,
  RunView,
  SeatView,
  ServerMessage,
  TeamScore,
} from "../protocol.gen";

export type BySeat<T> = ReadonlyMap<number, T>;

export const bySeat = <T extends { seat: number }>(items: Iterable<T>): BySeat<T> =>
  new Map(Array.from(items, (item) => [item.seat, item]));

/** With a generated name in the reader's language. */
export const localized = <T extends Pick<SeatView, "name" | "name_key">>(person: T): T => ({
  ...person,
  name: shownName(person.name, person.name_key),
});

export const castOf = (seats: Iterable<SeatView>) => bySeat(Array.from(seats, localized));

export const seatName = (seat: number | null | undefined, seats: BySeat<{ name: string }>) =>
  seats.get(seat ?? 0)?.name ?? t("Someone");

const UNSEEN = [Infinity];

/** Holds the place of a private run. It counts as a racer and ranks last, and is never drawn. */
export const unseenRun = (seat: number): RunView => ({
  seat,
  status: "racing",
  sets: 0,
  misses: null,
  hints: null,
  progress: 0,
  times: [],
  time: null,
  place: null,
  standing: UNSEEN,
  scores: [],
  terms: {},
  gave_up_at: null,
  removed: false,
  absent: false,
  tiebreak: null,
});

export const isSeen = (run: RunView) => run.standing !== UNSEEN;

/** A run for everyone in the race, whether or not it was sent. */
export function fieldOf(race: RaceView | null, sent: BySeat<RunView>): RunView[] {
  const unsent = race?.racers?.filter((seat) => !sent.has(seat)) ?? [];
  return [...sent.values(), ...unsent.map(unseenRun)];
}

export type RoomStore = ReturnType<typeof createRoomStore>;

export function createRoomStore() {
  const room = signal<RoomView | null>(null);
  const race = signal<RaceView | null>(null);
  const match = signal<MatchView | null>(null);
  const sentSeats = signal<BySeat<SeatView>>(new Map());
  const seats = computed(() => castOf(sentSeats.value.values()));
  const sentRuns = signal<BySeat<RunView>>(new Map());
  const runs = computed(() => bySeat(fieldOf(race.value, sentRuns.value)));
  /** What each team would score if the race ended now, the best first. */
  const teams = signal<readonly TeamScore[]>([]);
  const boards = signal<BySeat<BoardView>>(new Map());
  /** The seats whose tables this tab is sent. */
  const showing = signal<readonly number[]>([]);
  /** No tables are sent, because this tab's player is racing in another tab. */
  const withheld = signal(false);
  const mySeat = signal<number | null>(null);
  const lastReaction = signal<Reacted | null>(null);

  const mine = <T>(all: { value: BySeat<T> }) => computed(() => all.value.get(mySeat.value ?? 0));
  const myRun = mine(sentRuns);
  /** Each teacher of a class has every office. */
  const holds = (office: "host" | "owner") =>
    computed(() => {
      const [seat, view] = [mySeat.value ?? 0, room.value];
      return !!view && (view[office] === seat || view.teachers.includes(seat));
    });
  const lateBy = computed(() => race.value?.late_by ?? 0);

  /** Whether anyone can see the racers' picks: a spectator, or a person who is out of the race. */
  const isWatched = computed(() => {
    const view = room.value;
    if (view?.spectators !== "tables" || view.kind === "solo" || view.kind === "challenge")
      return false;
    const watches = ({ seat, kind, presence }: SeatView) =>
      kind === "human" && presence === "here" && runs.value.get(seat)?.status !== "racing";
    // Someone whose run is private may be among those who have stopped.
    const hasStopped = view.private && race.value?.racing !== runs.value.size;
    return view.watching > 0 || hasStopped || [...seats.value.values()].some(watches);
  });

  function setRace(next: RaceView | null) {
    if (next?.number !== race.value?.number) {
      sentRuns.value = new Map();
      boards.value = new Map();
      teams.value = [];
    }
    race.value = next;
  }

  function clear() {
    setRace(null);
    room.value = match.value = mySeat.value = null;
  }

  function apply(event: ServerMessage) {
    switch (event.type) {
      case "snapshot":
        room.value = event.room;
        match.value = event.match ?? null;
        setRace(event.race);
        sentSeats.value = bySeat(event.seats);
        sentRuns.value = bySeat(event.runs);
        teams.value = event.teams ?? [];
        showing.value = [];
        withheld.value = false;
        break;
      case "update": {
        if (event.room) room.value = event.room;
        if (event.match) match.value = event.match;
        if (event.race) setRace(event.race);
        if (event.runs || event.hidden) {
          const known = [...sentRuns.value.values(), ...(event.runs ?? [])];
          sentRuns.value = bySeat(known.filter(({ seat }) => !event.hidden?.includes(seat)));
        }
        if (event.teams) teams.value = event.teams;
        if (event.seats || event.gone) {
          const known = [...sentSeats.value.values(), ...(event.seats ?? [])];
          sentSeats.value = bySeat(known.filter(({ seat }) => !event.gone?.includes(seat)));
        }
        break;
      }
      case "board":
        boards.value = bySeat([...boards.value.values(), event.board]);
        break;
      case "showing":
        showing.value = event.seats;
        withheld.value = !!event.withheld;
        break;
      case "reacted":
        lastReaction.value = event;
        break;
      case "entered":
        mySeat.value = event.seat;
    }
  }

  return {
    room,
    race,
    match,
    seats,
    runs,
    teams,
    boards,
    showing,
    withheld,
    mySeat,
    lastReaction,
    me: mine(seats),
    myRun,
    myBoard: mine(boards),
    amHost: holds("host"),
    /** The host, and no stand-in. */
    amOwner: holds("owner"),
    amRacing: computed(() => myRun.value?.status === "racing" && race.value?.phase !== "over"),
    isWatched,
    /** How late this tab is shown the race. */
    lateBy: () => lateBy.value,
    nameOf: (seat: number | null | undefined) => seatName(seat, seats.value),
    apply,
    clear,
  };
}
