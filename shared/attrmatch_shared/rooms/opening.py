"""How each kind of room comes to be, with its first person in it."""

from typing import Final

from ..engine.race import shifted
from ..engine.rules import Rules
from ..engine.timing import COUNTDOWN, SECOND
from . import facts, seating
from .inputs import Arrive, Decision, NewChallenge, NewRoom, NewSolo, Opening
from .state import DEFAULT_SETTINGS, Settings

_QUICK_SETTINGS: Final = Settings(Rules("full", "own", goal=5, hints=False), public=True)
_QUICK_WAIT: Final = 5 * SECOND


def open_room(decision: Decision, arrival: Arrive, opening: Opening) -> None:
    now = decision.now
    match opening:
        case NewRoom(quick=True):
            decision.add(facts.Opened(now, "quick", _QUICK_SETTINGS, starts_by=now + _QUICK_WAIT))
            seating.arrive(decision, arrival)
        case NewRoom():
            decision.add(facts.Opened(now, "hosted", DEFAULT_SETTINGS))
            decision.add(facts.HostChanged(seating.arrive(decision, arrival)))
        case NewSolo(config):
            decision.add(facts.Opened(now, "solo", Settings(config.rules)))
            decision.add(facts.Started(config, (seating.arrive(decision, arrival),), None))
            decision.add(facts.Dealt())
        case NewChallenge():
            _open_challenge(decision, arrival, opening)


def _open_challenge(decision: Decision, arrival: Arrive, opening: NewChallenge) -> None:
    settings = Settings(opening.config.rules, spectators="tables")
    decision.add(facts.Opened(decision.now, "challenge", settings, challenge=opening.challenge))
    ghosts = dict(enumerate(opening.ghosts, seating.arrive(decision, arrival) + 1))
    for seat, ghost in ghosts.items():
        decision.add(facts.Seated(seat, "ghost"))
        decision.add(facts.Named(seat, ghost.person))
    starts_at = None if opening.config.from_first_tap else decision.now + COUNTDOWN
    decision.add(facts.Started(opening.config, tuple(decision.room.seats), starts_at))
    for seat, ghost in ghosts.items():
        decision.add(facts.Scripted(seat, shifted(ghost.moves, starts_at or 0)))
    if starts_at is None:
        decision.add(facts.Dealt())
