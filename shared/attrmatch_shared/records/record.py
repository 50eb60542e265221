"""What is kept of a finished race. These types are a stored format."""

from collections.abc import Iterable
from functools import cached_property
from typing import Final

from msgspec import Struct, convert, field
from msgspec.structs import replace

from ..engine.avatars import Avatar, default_avatar
from ..engine.cards import differences
from ..engine.finds import finds
from ..engine.formats import FORMATS
from ..engine.misses import missed_in
from ..engine.modes import MODES, Mode
from ..engine.pace import PaceEstimate, Sample, add, sample_of
from ..engine.race import Move, RaceConfig, Run, called_off, shifted
from ..engine.results import Result, results, sides_of
from ..engine.rules import Rules
from ..engine.stored import Stored, always_written
from ..engine.timing import Millis
from ..engine.types import EndReason, NoBest, PersonId, RoomKind
from ..protocol.shapes import Face, NameKey, Round
from ..rooms.lobby.names import ERASED_NAME, key_of
from ..rooms.state import Identity, Room


class Record(Stored, frozen=True, dict=True, gc=True):
    """A deal and timed moves. It has ids, and names nobody."""

    config: RaceConfig = field(name="fixture")
    kind: RoomKind
    started_at: Millis
    ended_at: Millis
    end_reason: EndReason
    runs: tuple[Run, ...]  # In order of place, with those who were absent last.
    challenge: str | None = always_written(None)  # The one at which this race was an attempt.
    private: bool = False  # Its room was.

    def run_of(self, seat: PersonId) -> Run:
        return next(run for run in self.runs if run.seat == seat)

    @cached_property
    def results(self) -> dict[PersonId, Result]:
        return {} if called_off(self.runs) else results(self.runs, self.config.rules)

    @cached_property
    def racers(self) -> int:
        return len(sides_of(self.runs))


class Entrant(Stored, frozen=True):
    """Whose one run of a record was. Kept apart from it, so that it can be erased."""

    player: str
    name: str
    first_sight: bool = always_written(False)  # The player had not seen the deal before this race.
    challenge_name: str = ""  # Chosen for a challenge from this run. The race never shows it.
    avatar: Avatar | None = None
    program: bool = False
    takers_seen: int = 0  # Of that challenge, when its maker last opened it.
    generated: bool = False  # The name is.

    @property
    def name_key(self) -> NameKey | None:
        return key_of(self.name) if self.generated else None

    def face(self, number: PersonId) -> Face:
        return Face(number, self.name, self.avatar or default_avatar(self.name), self.name_key)

    def named(self, identity: Identity) -> "Entrant":
        name = identity.name or identity.alias
        return replace(self, name=name, generated=not identity.name)


NOBODY: Final = Entrant("", ERASED_NAME, generated=True)


class ChallengeInfo(Stored, frozen=True):
    """A run that others are invited to race."""

    id: str  # Random, so that no replay's link leads to it.
    replay: str
    seat: PersonId
    deal: str
    rules: Rules
    from_first_tap: bool = always_written(False)


class PlayedRound(Struct, frozen=True, gc=False):
    """A line of a player's history, as it is stored."""

    replay: str
    kind: RoomKind
    rules: Rules
    deal: str
    day: str | None
    started_at: Millis
    racers: int
    place: int
    sets: int
    misses: int
    hints: int
    time: Millis | None
    no_best: NoBest | None
    unranked: bool = False
    target: int | None = None
    match: str | None = None
    pauses: int = 0
    side_sets: int | None = None

    def view(self) -> Round:
        return convert(self, Round, from_attributes=True)


class Summary(Struct, frozen=True, gc=False):
    """One of a player's rounds, with what their stats are added up from.

    It is derived from a record and never written back, so a reader may skip unknown fields.
    """

    round: PlayedRound
    seat: PersonId
    finds: tuple[tuple[int, Millis], ...]  # For each set: its differences, and the time it took.
    sample: Sample | None = None
    missed: bytes = b""  # As `engine.misses.missed_in` gives it.


def paces_of(summaries: Iterable[Summary]) -> dict[Mode, PaceEstimate]:
    """A player's pace in each mode that they have played, from their rounds, oldest first."""
    paces: dict[Mode, PaceEstimate] = {}
    for summary in summaries:
        if summary.sample is not None:
            mode = summary.round.rules.mode
            paces[mode] = add(paces.get(mode), summary.sample)
    return paces


def record_of(room: Room) -> Record:
    """The record of the race that has just ended in a room."""
    race = room.race
    if race is None or race.starts_at is None or race.ended_at is None or not race.end_reason:
        raise ValueError("only a race that has ended has a record")
    runs = tuple(sorted(race.runs.values(), key=lambda run: (run.absent, run.place or 0)))
    has_counted = 0 < race.config.round == room.match.played
    config = race.config if has_counted else replace(race.config, match=None)
    times = race.starts_at, race.ended_at
    return Record(config, room.kind, *times, race.end_reason, runs, room.challenge, room.is_private)


def can_challenge(record: Record, run: Run) -> bool:
    """A ghost is only fair where racers do not affect each other, and only fun if it scores."""
    rules = record.config.rules
    unequal = FORMATS[rules.format].shared or rules.evened or run.terms.is_handicap
    return run.kind == "human" and bool(run.times) and not unequal


def _lasted(record: Record, run: Run) -> bool:
    """Whether the run went on to the last second of a race against the clock."""
    played_out = run.status == "racing" and record.end_reason == "time"
    return record.config.rules.seconds > 0 and (played_out or run.status == "finished")


def ghost_moves(record: Record, run: Run) -> tuple[Move, ...]:
    """A run's moves timed from 0. One that was cut short gives up when its race ended."""
    cut_short = run.status == "racing" and not _lasted(record, run)
    moves = run.moves + ((Move("gave_up", record.ended_at),) if cut_short else ())
    return shifted(moves, -record.started_at)


def summarize(record: Record, run: Run, entrant: Entrant) -> Summary:
    config = record.config
    round_ = PlayedRound(
        config.id,
        record.kind,
        config.rules,
        config.deal,
        config.day,
        record.started_at,
        record.racers,
        run.place or record.racers,
        run.credited,
        run.misses,
        run.hints,
        run.time,
        _why_no_best(record, run, entrant),
        unranked=record.challenge is not None and not entrant.first_sight,
        target=run.terms.target,
        match=config.match,
        pauses=run.pauses,
        side_sets=len(run.side_times) if run.side else None,
    )
    took = [(differences(cards), time) for cards, time in finds(run, record.runs, config.rules)]
    sample = sample_of(run, config, record.started_at, record.ended_at, record.runs)
    return Summary(round_, run.seat, tuple(took), sample, missed_in(run.moves))


def _why_no_best(record: Record, run: Run, entrant: Entrant) -> NoBest | None:
    """A best is a time for a whole deal, or a number of sets against the clock."""
    rules = record.config.rules
    if rules.evened:
        return "evened"
    if not (MODES[rules.mode].timed or rules.seconds):
        return "untimed"
    whole = run.time is not None or (bool(run.times) and _lasted(record, run))
    differs = run.terms.is_handicap or FORMATS[rules.format].shared or FORMATS[rules.format].sweeps
    if not whole or rules.goal or differs:
        return "partial"
    if run.hints:
        return "hinted"
    if run.pauses:
        return "paused"
    return None if entrant.first_sight else "seen"
