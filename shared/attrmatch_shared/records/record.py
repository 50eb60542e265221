"""What is kept of a finished race. These types are a stored format."""

from collections.abc import Iterable
from typing import Final, Literal

from msgspec import Struct, field

from ..engine.avatars import Avatar
from ..engine.cards import differences
from ..engine.codes import long_id
from ..engine.formats import FORMATS
from ..engine.modes import MODES, Mode
from ..engine.pace import Pace, Sample, add, sample_of, sample_of_looks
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
    avatar: Avatar | None = None
    program: bool = False
    takers_seen: int = 0  # Of that challenge, when its maker last opened it.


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
    sample: Sample | None = None


def paces_of(summaries: Iterable[Summary]) -> dict[Mode, Pace]:
    """A player's pace in each mode that they have played, from their rounds, oldest first."""
    paces: dict[Mode, Pace] = {}
    for summary in summaries:
        rules = summary.round.rules
        sample = summary.sample
        if sample is None and not (summary.round.hints or FORMATS[rules.format].shared):
            # Older summaries have only their finds.
            looks = [took for _, took in summary.finds]
            sample = sample_of_looks(looks, rules, from_first_tap=summary.round.kind == "solo")
        if sample is not None:
            paces[rules.mode] = add(paces.get(rules.mode), sample)
    return paces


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


def table_mates(record: Record, run: Run) -> list[Run]:
    """The runs that took sets from this run's table, and the run itself."""
    if not FORMATS[record.config.rules.format].shared:
        return [run]
    return [each for each in record.runs if each.times or each is run]


def finds(record: Record, run: Run) -> list[Find]:
    """Each set that a run took, timed from its start or the set before on the same table."""
    if not run.times:
        return []
    on_table = sorted([time for mate in table_mates(record, run) for time in mate.times])
    # Reversed, so that of two sets at one moment the first gets the wait.
    previous = dict(zip(reversed(on_table), reversed([0, *on_table[:-1]]), strict=True))
    sets = [move.cards for move in run.moves if move.kind == "set"]
    return [
        Find(run.seat, cards, time - max(previous.pop(time, time), run.terms.start))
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
        _why_no_best(record, run, entrant),
        unranked=record.challenge is not None and not entrant.first_sight,
        target=run.terms.target,
        match=config.match if any(each.times for each in record.runs) else None,
    )
    paces = tuple([(differences(find.cards), find.took) for find in finds(record, run)])
    sample = sample_of(run, config, record.started_at, record.ended_at, record.runs)
    return Summary(round_, run.seat, paces, sample)


def _why_no_best(
    record: Record, run: Run, entrant: Entrant
) -> Literal["untimed", "partial", "hinted", "seen"] | None:
    """A best is a time for a whole deal, or a number of sets against the clock."""
    rules = record.config.rules
    format_ = FORMATS[rules.format]
    if rules.evened:
        return "partial"
    if not (MODES[rules.mode].timed or rules.seconds):
        return "untimed"
    whole = run.time is not None or (bool(run.times) and _lasted(record, run))
    if not whole or rules.goal or run.terms.is_handicap or format_.shared or format_.sweeps:
        return "partial"
    if run.hints:
        return "hinted"
    return None if entrant.first_sight else "seen"
