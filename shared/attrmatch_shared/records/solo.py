"""From a round that a client played by itself to a race, and back. The engine checks every move."""

from typing import Final

from msgspec import convert
from msgspec.structs import replace

from ..engine.cards import is_set
from ..engine.race import (
    MAX_HINTS,
    MAX_MISSES,
    Move,
    Race,
    RaceConfig,
    Run,
    new_race,
    play,
    shifted,
    start_clock,
)
from ..engine.table import Table
from ..engine.timing import Millis
from ..protocol.solo import SoloMove, SoloRound
from ..refusals import Refusal
from .record import Record

SEAT: Final = 1


def replayed(round_: SoloRound, config: RaceConfig, started_at: Millis) -> Race:
    """The race after a round's moves. Raises `Refused` at the first that cannot have been made."""
    race = start_clock(new_race(config, [Run(SEAT, pauses=round_.pauses)], None), started_at)
    latest = min(started_at + round_.time, race.ends_at or started_at + round_.time)
    for number, sent in enumerate(round_.moves, 1):
        cards = sent.cards if sent.kind == "hint" else tuple(sorted(sent.cards))
        move, run = Move(sent.kind, started_at + sent.at, cards), race.runs[SEAT]
        if not race.is_racing(SEAT) or move.at > latest:
            raise Refusal.MOVE_AFTER_END(move=number)
        if not _fits(move, race.table_of(SEAT)):
            raise Refusal.MOVE_DOES_NOT_FIT(move=number)
        if move.at < _earliest(move, run, race.table_of(SEAT), started_at):
            raise Refusal.MOVE_TOO_SOON(move=number)
        if move.kind == "hint" and run.hints >= MAX_HINTS:
            raise Refusal.TOO_MANY_HINTS(most=MAX_HINTS)
        if move.kind in ("set", "miss") and run.misses >= MAX_MISSES:
            raise Refusal.TOO_MANY_MISSES(most=MAX_MISSES)
        race = play(race, SEAT, move)
        if race.runs[SEAT].time == 0:
            raise Refusal.MOVE_TOO_SOON(move=number)
    return race


def _fits(move: Move, table: Table) -> bool:
    cards = set(move.cards)
    if len(cards) < len(move.cards):
        return False
    if move.kind == "gave_up":
        return not cards
    if move.kind == "hint":
        return len(cards) < 3 and any(map(cards.issubset, table.open_sets()))
    is_claim = len(cards) == 3 and table.offers(move.cards)
    return is_claim and is_set(move.cards) == (move.kind == "set")


def _earliest(move: Move, run: Run, table: Table, started_at: Millis) -> Millis:
    if move.kind == "gave_up":
        return run.moves[-1].at if run.moves else started_at
    waits_for = table.cards if move.kind == "hint" else move.cards
    return max(run.ready_at, table.face_up_at(waits_for))


def record_if_over(race: Race, time: Millis) -> Record | None:
    """As a solo room would have recorded it, given what its clock shows."""
    run, started_at = replace(race.runs[SEAT], place=1), race.starts_at or 0
    if ended_at := run.stopped_at(started_at):
        return Record(race.config, "solo", started_at, ended_at, "done", (run,))
    if race.ends_at and started_at + time >= race.ends_at:
        return Record(race.config, "solo", started_at, race.ends_at, "time", (run,))
    return None


def moves_of(run: Run, started_at: Millis) -> tuple[SoloMove, ...]:
    moves = shifted(run.moves, -started_at)
    return convert(moves, tuple[SoloMove, ...], from_attributes=True)


def round_of(id_: str, config: RaceConfig, run: Run, started_at: Millis, now: Millis) -> SoloRound:
    """A run as a client would hold it, to show it or to play on."""
    moves = moves_of(run, started_at)
    return SoloRound(
        id_,
        config.deal,
        started_at,
        max((run.stopped_at(started_at) or now) - started_at, moves[-1].at if moves else 0),
        moves,
        config.rules.seconds,
        config.day,
        run.pauses,
        face_down=not config.shows_cards_first,
        late=config.day is not None and not config.on_its_day,
    )


def how_far(round_: SoloRound) -> tuple[int, int, bool]:
    """Grows with every move, pause and resumption."""
    return len(round_.moves), round_.pauses, not round_.paused


def adds_nothing(moves: tuple[SoloMove, ...], counted: tuple[SoloMove, ...]) -> bool:
    """They are the same, or those of a copy that was left behind on another device and given up."""
    played = tuple(move for move in moves if move.kind != "gave_up")
    return moves == counted or (played != moves and counted[: len(played)] == played)


def hides_a_hint(round_: SoloRound, earlier: SoloRound) -> bool:
    """Whether another device's copy has had more. That copy's pauses stopped only its own clock."""
    hints = [sum(move.kind == "hint" for move in each.moves) for each in (round_, earlier)]
    return hints[0] < hints[1]
