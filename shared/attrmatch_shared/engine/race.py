"""A race as an immutable value: one run for each racer, and the tables that they play on.

`play` gives the race after a move. It trusts the move, which `rooms.race.claims` has judged.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Final, Literal, TypeAlias

from msgspec import field
from msgspec.structs import replace

from .cards import Cards
from .formats import FORMATS, Format
from .hints import Clue
from .modes import MODES
from .rules import Rules, end_of_clock
from .stored import Stored
from .table import FaceDown, Table, Trio
from .terms import USUAL_TERMS, Terms
from .timing import BEAT, COOLDOWN, Millis
from .types import BotLevel, EndReason, PersonId, RacerKind, RunStatus

# A run's limits. With them a room of 200 racers, its log included, stays under 4 MiB.
MAX_MISSES: Final = 300
MAX_HINTS: Final = 150
MAX_SETS: Final = 1000  # From one table, against the clock. It is a set every beat for 5 minutes.

RunRef: TypeAlias = tuple[str, PersonId]
"""A run on record: the id of its race, and its seat."""


class Move(Stored, frozen=True, array_like=True):
    """Something a racer did, at its time after lag credit.

    An `assist` is a share in the credit for a set that a partner took.
    """

    kind: Literal["set", "miss", "hint", "gave_up", "assist", "rejoined"]
    at: Millis
    cards: Cards = ()
    pause: Millis = 0  # Lengthens the beat on a shared table.

    @property
    def is_try(self) -> bool:
        """A miss or a hint, which changes no table and stops no run."""
        return self.kind in ("miss", "hint")


def shifted(moves: Iterable[Move], by: Millis) -> tuple[Move, ...]:
    return tuple(Move(move.kind, move.at + by, move.cards, move.pause) for move in moves)


class Run(Stored, frozen=True):
    """One racer's part in a race. With the deal, `moves` is enough to replay it."""

    seat: PersonId
    kind: RacerKind = "human"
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
    terms: Terms = USUAL_TERMS
    picked: int = 0  # How many cards of a bot's next claim spectators have been shown.
    # Counted in `misses` and `hints` but not in `moves`: a ghost's tries beyond the limits.
    omitted_misses: int = 0
    omitted_hints: int = 0
    removed: bool = False  # By the host, before the race ended.
    absent: bool = False  # They have not had the cards before them, and count for nothing.
    side: PersonId | None = None  # Runs with the same one share a table and a score.
    pauses: int = 0  # In a solo round or its ghost. They are left out of every time in `moves`.
    side_times: tuple[Millis, ...] = ()  # Of each of that side's sets, whoever took it.

    @property
    def time(self) -> Millis | None:
        return (self.side_times or self.times)[-1] if self.status == "finished" else None

    @property
    def side_id(self) -> PersonId:
        return self.side or self.seat

    @property
    def assists(self) -> int:
        return sum(move.kind == "assist" for move in self.moves) if self.side else 0

    @property
    def credited(self) -> int:
        """How many sets they had a part in."""
        return len(self.times) + self.assists

    @property
    def gave_up_at(self) -> Millis:
        return next(move.at for move in reversed(self.moves) if move.kind == "gave_up")

    def stopped_at(self, starts_at: Millis) -> Millis | None:
        if self.status == "gave_up":
            return self.gave_up_at
        return None if self.time is None else starts_at + self.time

    def unplayed(self) -> "Run":
        """As it was before its first move."""
        return Run(self.seat, self.kind, self.level, terms=self.terms, side=self.side)


def combined(side: Sequence[Run]) -> Run:
    """A side's runs as one."""
    if side[0].side is None:
        return side[0]
    return replace(
        max(side, key=lambda run: run.status == "finished"),
        times=side[0].side_times,
        terms=min((run.terms for run in side), key=lambda terms: terms.start),
        misses=sum(run.misses for run in side),
        hints=sum(run.hints for run in side),
        removed=all(run.removed for run in side),
    )


def called_off(runs: Iterable[Run]) -> bool:
    """Whether the runs of a race that is over are those of one that never started."""
    return all(run.place is None for run in runs)


class Bid(Stored, frozen=True):
    """A set claimed on a shared table, waiting until `due` in case an earlier tap arrives."""

    trio: Trio
    seq: int
    due: Millis
    pause: Millis


class Hand(Stored, frozen=True):
    """What a partner has picked, and whether the others wait for them. `partners` has the rules."""

    picks: Cards = ()
    earlier: tuple[Cards, ...] = ()  # The latest few picks that they took back.
    touched_at: Millis = 0
    away: bool = False
    idle: bool = False  # They let a whole wait go by, and have touched nothing since.
    has_turn: bool = False  # Or would, if they were there.


class LessonRef(Stored, frozen=True):
    """A lesson of a class. Once the class is gone, another may have a room with that id."""

    room: str
    group: str
    number: int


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
    match: str | None = None  # The id of the match that this is a round of.
    round: int = 0  # 0 if it is not to count in one.
    spectator_delay: Millis = field(default=0, name="delay")  # How late they are shown it.
    host: PersonId = 0  # The room's owner at the start, who may see everyone's figures.
    face_down: bool = False  # That first tap also turns the cards over, so nobody can study them.
    lesson: LessonRef | None = None  # In a class. A race between lessons has the number 0.
    homework: int = 0  # The id of what a solo round was set as.
    best: int = 0  # The most sets that the room has found together under these rules.

    @property
    def shows_cards_first(self) -> bool:
        """Whether the cards can be seen before the clock starts."""
        return self.from_first_tap and not self.face_down


class Race(Stored, frozen=True):
    config: RaceConfig = field(name="fixture")
    deck: Cards
    starts_at: Millis | None  # None while the clock waits for the first tap.
    runs: dict[PersonId, Run]
    tables: dict[int, Table]
    racing: int  # How many runs are still going.
    scripted: tuple[PersonId, ...] = ()  # The bots and ghosts.
    dealt: bool = False  # The opening cards may be sent.
    bids: tuple[Bid, ...] = ()
    # Finishers with no place yet, since a lag-credited claim could still arrive ahead of them.
    unplaced: tuple[tuple[Millis, PersonId], ...] = ()
    placed_until: Millis = 0  # No move may be dated before a place that was announced.
    winning_time: Millis | None = None
    ended_at: Millis | None = None
    end_reason: EndReason | None = None
    withholds_sets: bool = False  # Whoever gives up is shown no set until the race is over.
    has_sides: bool = False  # Its format has partners.
    hands: dict[PersonId, Hand] = field(default_factory=dict)  # Theirs, while the race runs.

    @property
    def format(self) -> Format:
        return FORMATS[self.config.rules.format]

    @property
    def ends_at(self) -> Millis | None:
        """When a race against the clock ends, once that clock runs."""
        return None if self.starts_at is None else end_of_clock(self.config.rules, self.starts_at)

    @property
    def lies_face_down(self) -> bool:
        """Nobody has had a sight of it yet, so leaving it costs nothing."""
        return self.config.face_down and self.starts_at is None

    @property
    def shares_tables(self) -> bool:
        """Whether two people can tap the same set, so that claims are contested."""
        return self.has_sides or self.format.one_table

    @property
    def has_rivals(self) -> bool:
        return len({run.side_id for run in self.runs.values()} if self.has_sides else self.runs) > 1

    def table_number(self, seat: PersonId) -> int:
        return self.format.table_of(self.runs[seat].side_id)

    def table_of(self, seat: PersonId) -> Table:
        return self.tables[self.table_number(seat)]

    def clue_of(self, seat: PersonId) -> Clue | None:
        """What hints have told this seat, unless a rival has since broken up that set."""
        clue = self.runs[seat].clue
        return clue if clue and self.table_of(seat).offers(clue.target) else None

    def start_of(self, seat: PersonId) -> Millis:
        """When this racer may begin."""
        return (self.starts_at or 0) + self.runs[seat].terms.start

    def hint_at(self, seat: PersonId) -> Millis | None:
        """When this racer's next hint is on offer, if they have to wait for hints.

        One press can give a whole set away, by lighting a second card beside a pick. So against
        rivals every press waits as long as the first on a table does.
        """
        run, rules = self.runs[seat], self.config.rules
        if not run.terms.allows_hints(rules) or not self.has_rivals:
            return None
        if self.starts_at is None or not self.is_racing(seat):
            return None
        last_set = self.table_of(seat).last_set
        pressed_at = next((move.at for move in reversed(run.moves) if move.kind != "miss"), 0)
        since = max(self.start_of(seat), last_set.at if last_set else 0, pressed_at)
        return since + MODES[rules.mode].hint_wait

    def runs_on_table_of(self, seat: PersonId) -> Collection[Run]:
        return self.runs.values() if self.format.one_table else self.side_of(self.runs[seat])

    def side_of(self, run: Run) -> list[Run]:
        return [each for each in self.runs.values() if each.side == run.side] if run.side else [run]

    def is_racing(self, seat: PersonId | None) -> bool:
        run = None if seat is None else self.runs.get(seat)
        return run is not None and run.status == "racing" and self.ended_at is None


def new_race(config: RaceConfig, runs: Iterable[Run], starts_at: Millis | None) -> Race:
    rules = config.rules
    format_ = FORMATS[rules.format]
    deck = format_.deck(config.deal, rules.goal)
    table = format_.open(rules.mode, deck, starts_at or 0)
    by_seat = {run.seat: _held_back(run, starts_at) if run.terms.start else run for run in runs}
    return Race(
        config,
        deck,
        starts_at,
        by_seat,
        tables={format_.table_of(run.side_id): table for run in by_seat.values()},
        racing=len(by_seat),
        scripted=tuple(seat for seat, run in by_seat.items() if run.kind != "human"),
        has_sides=format_.partners,
    )


def enter(race: Race, run: Run) -> Race:
    """The race with this fresh run in it: a latecomer's, or in place of one with no move yet."""
    seat, format_ = run.seat, race.format
    if seat not in race.runs:
        table = format_.open(race.config.rules.mode, race.deck, race.starts_at or 0)
        race = replace(
            race,
            tables={format_.table_of(run.side_id): table} | race.tables,
            racing=race.racing + 1,
            scripted=race.scripted if run.kind == "human" else (*race.scripted, seat),
        )
    if run.side and (side := race.side_of(run)):
        run = replace(run, side_times=side[0].side_times)
    return with_run(race, _held_back(run, race.starts_at))


def start_clock(race: Race, at: Millis) -> Race:
    """Start a race that was waiting for its first tap."""
    runs = {seat: _held_back(run, at) for seat, run in race.runs.items()}
    if race.config.face_down:  # A scan of the opening table could not run until now.
        race = replace(race, tables=new_race(race.config, runs.values(), at).tables)
    return replace(race, starts_at=at, runs=runs)


def _held_back(run: Run, starts_at: Millis | None) -> Run:
    return replace(run, ready_at=(starts_at or 0) + run.terms.start)


def with_run(race: Race, run: Run) -> Race:
    return replace(race, runs={**race.runs, run.seat: run})


def play(race: Race, seat: PersonId, move: Move) -> Race:
    """The race after a move that has already been judged."""
    if move.kind == "set":
        return _after_set(race, seat, move)
    if move.is_try:
        return play_tries(race, seat, (move,))
    run = _with_moves(race.runs[seat], (move,), move.at)
    if move.kind == "assist":
        return with_run(race, run)
    if move.kind == "rejoined":
        return with_run(replace(race, racing=race.racing + 1), replace(run, status="racing"))
    run = replace(run, status="gave_up", picked=0)
    # In order of time, giving up can follow the set that ended a shared race.
    return with_run(replace(race, racing=max(race.racing - 1, 0)), run)


def play_tries(race: Race, seat: PersonId, moves: Sequence[Move]) -> Race:
    """The race after any number of one racer's misses and hints."""
    misses = sum(move.kind == "miss" for move in moves)
    ready_at = max(move.at + COOLDOWN if move.kind == "miss" else move.at for move in moves)
    run = _with_moves(race.runs[seat], tuple(moves), ready_at)
    run = replace(run, misses=run.misses + misses, hints=run.hints + len(moves) - misses)
    return with_run(race, run)


def _with_moves(run: Run, moves: tuple[Move, ...], ready_at: Millis) -> Run:
    return replace(
        run,
        moves=run.moves + moves,
        ready_at=ready_at if ready_at > run.ready_at else run.ready_at,
        script=run.script and run.script[len(moves) :],
    )


def _table_after(race: Race, table: Table, cards: Cards, at: Millis) -> Table:
    rules, deal, format_, lap = race.config.rules, race.config.deal, race.format, table.lap
    deck = format_.deck(deal, rules.goal, lap) if lap else race.deck
    table = format_.take(rules.mode, deck, table, cards, at)
    if not rules.is_endless:
        return table
    if table.exhausted and table.taken < MAX_SETS:
        lap += 1
        fresh = format_.open(rules.mode, format_.deck(deal, rules.goal, lap), at + BEAT)
        extras = {down.card: down for down in fresh.face_down}
        face_down = tuple(extras.get(card) or FaceDown(card, at + BEAT) for card in fresh.cards)
        table = replace(fresh, face_down=face_down, taken=table.taken)
    return replace(table, lap=lap, exhausted=table.taken >= MAX_SETS)


def _after_set(race: Race, seat: PersonId, move: Move) -> Race:
    rules, format_ = race.config.rules, race.format
    finish, key = rules.finish, race.table_number(seat)
    table = _table_after(race, race.tables[key], move.cards, move.at + move.pause)
    table = replace(table, last_set=Trio(seat, move.cards, move.at))
    time = move.at - (race.starts_at or 0)
    run = _with_moves(race.runs[seat], (move,), move.at)
    run = replace(run, times=(*run.times, time), clue=None)

    runs = {**race.runs, seat: run}
    side, times = [run], run.times
    if run.side:
        times = (*run.side_times, time)
        side = [replace(runs[each.seat], side_times=times) for each in race.side_of(run)]
        runs.update((each.seat, each) for each in side)
    sets, cleared = len(times), table.exhausted and not format_.one_table
    finished = finish.has_finished(sets, run.terms.target or rules.goal, cleared)
    if finished:
        finishers = [each for each in side if each.status == "racing"]
        for each in finishers:
            runs[each.seat] = replace(each, status="finished")
        to_place = ((move.at, each.seat) for each in finishers if not each.absent)
        race = replace(
            race,
            racing=race.racing - len(finishers),
            unplaced=tuple(sorted((*race.unplaced, *to_place))),
            winning_time=time if race.winning_time is None else min(time, race.winning_time),
        )
    if finish.ends_race(finished) or (table.exhausted and format_.one_table):
        race = replace(race, racing=0)
    return replace(race, runs=runs, tables={**race.tables, key: table})
