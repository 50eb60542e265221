"""What is kept of a finished race. These types are a stored format."""

from typing import Final, Literal

from msgspec import Struct, field

from ..engine.cards import differences
from ..engine.codes import long_id
from ..engine.formats import FORMATS
from ..engine.modes import MODES
from ..engine.race import Move, RaceConfig, Run, shifted
from ..engine.rules import Rules
from ..engine.stored import Stored, always_written
from ..engine.terms import EndReason, RoomKind, SeatId
from ..engine.timing import MINUTE, Millis
from ..protocol.shapes import Find, Round
from ..rooms.state import Room

LONGEST_LOOK: Final = 10 * MINUTE
"""A find that took longer had a break in it, and says nothing of how hard the set was."""


class Record(Stored, frozen=True):
    """A deal and timed moves. It names seats, never people."""

    config: RaceConfig = field(name="fixture")
    kind: RoomKind
    started_at: Millis
    ended_at: Millis
    end_reason: EndReason
    runs: tuple[Run, ...]  # In order of place.
    challenge: str | None = always_written(None)  # The one at which this race was an attempt.

    def run_of(self, seat: SeatId) -> Run:
        return next(run for run in self.runs if run.seat == seat)


class Entrant(Stored, frozen=True):
    """Who was in a seat of a record. Kept apart from it, so that it can be erased."""

    player: str
    name: str
    first_sight: bool = always_written(False)  # The player had not seen the deal before this race.
    challenge_name: str = ""  # Chosen for a challenge from this run. The race never shows it.


class ChallengeInfo(Stored, frozen=True):
    """A run that others are invited to race."""

    replay: str
    seat: SeatId
    deal: str
    rules: Rules
    from_first_tap: bool = always_written(False)

    @property
    def id(self) -> str:
        return challenge_id(self.replay, self.seat)


class Summary(Struct, frozen=True, gc=False):
    """A line of a player's history, with what their stats are added up from.

    It is derived from a record and never written back, so a reader may skip unknown fields.
    """

    round: Round
    seat: SeatId
    finds: tuple[tuple[int, Millis], ...]  # For each set: its differences, and the time it took.


def record_of(room: Room) -> Record:
    """The record of the race that has just ended in a room."""
    race = room.race
    if race is None or race.starts_at is None or race.ended_at is None or not race.end_reason:
        raise ValueError("only a race that has ended has a record")
    runs = tuple(sorted(race.runs.values(), key=lambda run: run.place or 0))
    return Record(
        race.config,
        room.kind,
        race.starts_at,
        race.ended_at,
        race.end_reason,
        runs,
        room.challenge,
    )


def challenge_id(replay: str, seat: SeatId) -> str:
    """Derived one way, so that it is the same every time and does not reveal the replay."""
    return long_id("challenge", replay, seat)


def can_challenge(record: Record, run: Run) -> bool:
    """A ghost is only fair where racers do not affect each other, and only fun if it scores."""
    shared = FORMATS[record.config.rules.format].shared
    return run.kind == "human" and bool(run.times) and not (shared or run.terms.is_handicap)


def ghost_moves(record: Record, run: Run) -> tuple[Move, ...]:
    """A run's moves timed from 0. One that was cut short gives up when its race ended."""
    moves = run.moves + ((Move("gave_up", record.ended_at),) if run.status == "racing" else ())
    return shifted(moves, -record.started_at)


def table_mates(record: Record, run: Run) -> list[Run]:
    """The runs that took sets from this run's table, and the run itself."""
    if not FORMATS[record.config.rules.format].shared:
        return [run]
    return [each for each in record.runs if each.times or each is run]


def finds(record: Record, run: Run) -> list[Find]:
    """Each set that a run took, timed from the set before it on the same table."""
    if not run.times:
        return []
    on_table = sorted([time for mate in table_mates(record, run) for time in mate.times])
    # Reversed, so that of two sets at one moment the first gets the wait.
    previous = dict(zip(reversed(on_table), reversed([0, *on_table[:-1]]), strict=True))
    sets = [move.cards for move in run.moves if move.kind == "set"]
    return [
        Find(run.seat, cards, time - previous.pop(time, time))
        for cards, time in zip(sets, run.times, strict=True)
    ]


def summarize(record: Record, run: Run, entrant: Entrant) -> Summary:
    config = record.config
    round_ = Round(
        config.id,
        record.kind,
        config.rules,
        config.deal,
        config.day,
        record.started_at,
        len(record.runs),
        run.place or len(record.runs),
        len(run.times),
        run.misses,
        run.hints,
        run.time,
        _why_no_best(config.rules, run, entrant),
        unranked=record.challenge is not None and not entrant.first_sight,
    )
    paces = tuple([(differences(find.cards), find.took) for find in finds(record, run)])
    return Summary(round_, run.seat, paces)


def _why_no_best(
    rules: Rules, run: Run, entrant: Entrant
) -> Literal["untimed", "partial", "hinted", "seen"] | None:
    if not MODES[rules.mode].timed:
        return "untimed"
    if run.time is None or rules.goal or run.terms.is_handicap or FORMATS[rules.format].shared:
        return "partial"
    if run.hints:
        return "hinted"
    return None if entrant.first_sight else "seen"
