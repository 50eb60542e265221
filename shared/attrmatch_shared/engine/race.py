"""A race as a value: its runs and tables, and what one move does to them."""

from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from .cards import Cards
from .formats import FORMATS, Format
from .hints import Clue
from .rules import Rules
from .stored import Stored
from .table import Table, Trio
from .terms import BotLevel, EndReason, RunStatus, SeatId, SeatKind
from .timing import COOLDOWN, Millis


class Move(Stored, frozen=True, array_like=True):
    """Something a racer did, at its time after lag credit."""

    kind: Literal["set", "miss", "hint", "gave_up"]
    at: Millis
    cards: Cards = ()
    pause: Millis = 0  # Lengthens the beat on a shared table.


def shifted(moves: Iterable[Move], by: Millis) -> tuple[Move, ...]:
    return tuple(replace(move, at=move.at + by) for move in moves)


class Run(Stored, frozen=True):
    """One racer's part in a race. With the deal, `moves` is enough to replay it."""

    seat: SeatId
    kind: SeatKind = "human"
    level: BotLevel | None = None
    moves: tuple[Move, ...] = ()
    times: tuple[Millis, ...] = ()  # Of each set, counted from the start.
    misses: int = 0
    hints: int = 0
    status: RunStatus = "racing"
    place: int | None = None
    ready_at: Millis = 0  # The next claim counts no earlier.
    clue: Clue | None = None
    script: tuple[Move, ...] = ()  # What a bot or ghost will do.

    @property
    def time(self) -> Millis | None:
        return self.times[-1] if self.status == "finished" else None


class Bid(Stored, frozen=True):
    """A set claimed on a shared table, waiting until `due` in case an earlier tap arrives."""

    trio: Trio
    seq: int
    due: Millis
    pause: Millis


class RaceConfig(Stored, frozen=True):
    """All that is settled about a race before it starts."""

    id: str  # Becomes the replay's link, so it is as secret as the deal.
    deal: str
    rules: Rules
    number: int = 1
    known_deal: bool = False
    day: str | None = None
    on_its_day: bool = False
    from_first_tap: bool = False  # The clock waits for the first tap, and there is no countdown.


class Race(Stored, frozen=True):
    config: RaceConfig = field(name="fixture")
    deck: Cards
    starts_at: Millis | None  # None while the clock waits for the first tap.
    runs: dict[SeatId, Run]
    tables: dict[int, Table]
    racing: int  # How many runs are still going.
    scripted: tuple[SeatId, ...] = ()
    dealt: bool = False
    bids: tuple[Bid, ...] = ()
    unplaced: tuple[tuple[Millis, SeatId], ...] = ()  # Finishes that credit may yet reorder.
    placed_until: Millis = 0  # No move may be dated before a place that was announced.
    winning_time: Millis | None = None
    ended_at: Millis | None = None
    end_reason: EndReason | None = None

    @property
    def format(self) -> Format:
        return FORMATS[self.config.rules.format]

    def table_of(self, seat: SeatId) -> Table:
        return self.tables[self.format.table_of(seat)]

    def clue_of(self, seat: SeatId) -> Clue | None:
        """What hints have told this seat, unless a rival has since broken up that set."""
        clue = self.runs[seat].clue
        return clue if clue and self.table_of(seat).offers(clue.target) else None

    def runs_on_table_of(self, seat: SeatId) -> Collection[Run]:
        return self.runs.values() if self.format.shared else (self.runs[seat],)

    def is_racing(self, seat: SeatId | None) -> bool:
        run = None if seat is None else self.runs.get(seat)
        return run is not None and run.status == "racing" and self.ended_at is None


def new_race(config: RaceConfig, runs: Iterable[Run], starts_at: Millis | None) -> Race:
    rules = config.rules
    format_ = FORMATS[rules.format]
    deck = format_.deck(config.deal, rules.goal)
    table = format_.open(rules.mode, deck, starts_at or 0)
    by_seat = {run.seat: run for run in runs}
    return Race(
        config,
        deck,
        starts_at,
        by_seat,
        tables={format_.table_of(seat): table for seat in by_seat},
        racing=len(by_seat),
        scripted=tuple(seat for seat, run in by_seat.items() if run.kind != "human"),
    )


def with_run(race: Race, run: Run) -> Race:
    return replace(race, runs={**race.runs, run.seat: run})


def play(race: Race, seat: SeatId, move: Move) -> Race:
    """The race after a move that has already been judged."""
    run = race.runs[seat]
    ready_at = move.at + COOLDOWN if move.kind == "miss" else move.at
    run = replace(
        run,
        moves=run.moves + (move,),  # noqa: RUF005 - unpacking would copy them twice
        ready_at=ready_at if ready_at > run.ready_at else run.ready_at,
        script=run.script and run.script[1:],
    )
    match move.kind:
        case "set":
            return _after_set(race, run, move)
        case "miss":
            return with_run(race, replace(run, misses=run.misses + 1))
        case "hint":
            return with_run(race, replace(run, hints=run.hints + 1))
        case "gave_up":
            # In order of time, this can follow the set that decided a shared race.
            racing = max(race.racing - 1, 0)
            return with_run(replace(race, racing=racing), replace(run, status="gave_up"))


def _after_set(race: Race, run: Run, move: Move) -> Race:
    rules, seat = race.config.rules, run.seat
    format_ = FORMATS[rules.format]
    runs, tables, key = race.runs.copy(), race.tables.copy(), format_.table_of(seat)
    table = format_.take(rules.mode, race.deck, tables[key], move.cards, move.at + move.pause)
    tables[key] = table = replace(table, last_set=Trio(seat, move.cards, move.at))
    time = move.at - (race.starts_at or 0)
    runs[seat] = run = replace(run, times=run.times + (time,), clue=None)  # noqa: RUF005 - likewise

    finished = format_.finishes(table, len(run.times), rules.goal)
    if finished:
        runs[seat] = replace(run, status="finished")
        race = replace(
            race,
            racing=race.racing - 1,
            unplaced=tuple(sorted((*race.unplaced, (move.at, seat)))),
            winning_time=time if race.winning_time is None else min(time, race.winning_time),
        )
    if format_.decides(table, finished):
        race = replace(race, racing=0)
    return replace(race, runs=runs, tables=tables)
