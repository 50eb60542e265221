"""Opening each kind of room, with its first person in it."""

from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from ...engine.race import MAX_HINTS, MAX_MISSES, Move, Run, shifted
from ...engine.rules import Rules
from ...engine.timing import COUNTDOWN, SECOND
from .. import facts
from ..decision import Decision
from ..inputs import Arrive, NewChallenge, NewRoom, NewSolo, Opening
from ..race import lifecycle
from ..state import DEFAULT_SETTINGS, Settings
from . import roster, seating
from .settings import configured

_QUICK_SETTINGS: Final = Settings(Rules("full", "own", goal=5, hints=False), public=True)
_QUICK_WAIT: Final = 5 * SECOND
_QUICK_FIELD: Final = 4


def open_room(decision: Decision, arrival: Arrive, opening: Opening) -> None:
    now = decision.now
    match opening:
        case NewRoom(quick=True):
            decision.add(facts.Opened(now, "quick", _QUICK_SETTINGS, starts_by=now + _QUICK_WAIT))
            seating.arrive(decision, arrival)
        case NewRoom(settings=asked):
            settings = configured(DEFAULT_SETTINGS, asked) if asked else DEFAULT_SETTINGS
            decision.add(facts.Opened(now, "hosted", settings))
            decision.add(facts.HostChanged(seating.arrive(decision, arrival)))
        case NewSolo(config):
            decision.add(facts.Opened(now, "solo", Settings(config.rules)))
            decision.add(facts.Started(config, (Run(seating.arrive(decision, arrival)),), None))
        case NewChallenge():
            _open_challenge(decision, arrival, opening)
    if (race := decision.room.race) and race.config.shows_cards_first:
        decision.add(facts.Dealt())


def start_quick_race(decision: Decision) -> None:
    if not decision.room.is_occupied:
        lifecycle.close_room(decision)
        return
    for _ in range(_QUICK_FIELD - len(decision.room.racers())):
        seating.seat_bot(decision, "matched")
    lifecycle.start(decision)


def _open_challenge(decision: Decision, arrival: Arrive, opening: NewChallenge) -> None:
    settings = Settings(opening.config.rules, spectators="tables")
    decision.add(facts.Opened(decision.now, "challenge", settings, challenge=opening.challenge))
    seating.arrive(decision, arrival)
    ghosts = {roster.new_id(decision): ghost for ghost in opening.ghosts}
    decision.add(facts.PeopleChanged({seat: ghost.person for seat, ghost in ghosts.items()}))
    for seat in ghosts:
        decision.add(facts.Seated(seat))
    runs = tuple(
        replace(lifecycle.new_run(decision.room, n), pauses=ghosts[n].pauses if n in ghosts else 0)
        for n in decision.room.seats
    )
    starts_at = None if opening.config.from_first_tap else decision.now + COUNTDOWN
    decision.add(facts.Started(opening.config, runs, starts_at))
    for seat, ghost in ghosts.items():
        moves, misses, hints = _within_limits(ghost.moves)
        decision.add(facts.Scripted(seat, shifted(moves, starts_at or 0)))
        if misses or hints:
            decision.add(facts.TriesOmitted(seat, misses, hints))


def _within_limits(moves: Iterable[Move]) -> tuple[list[Move], int, int]:
    """The moves without the misses and hints beyond a run's limits, and how many those are."""
    kept = []
    excess = {"miss": -MAX_MISSES, "hint": -MAX_HINTS}
    for move in moves:
        if move.kind in excess:
            excess[move.kind] += 1
            if excess[move.kind] > 0:
                continue
        kept.append(move)
    return kept, max(excess["miss"], 0), max(excess["hint"], 0)
