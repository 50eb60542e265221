"""How each kind of room comes to be, with its first person in it."""

from typing import Final

from ..engine.race import shifted
from ..engine.rules import Rules
from ..engine.timing import COUNTDOWN, SECOND
from . import facts, seating
from .inputs import Arrive, Draft, NewChallenge, NewRoom, NewSolo, Opening
from .state import DEFAULT_SETTINGS, Settings

_QUICK_SETTINGS: Final = Settings(Rules("full", "own", goal=5, hints=False), public=True)
_QUICK_WAIT: Final = 5 * SECOND


def open_room(draft: Draft, arrival: Arrive, opening: Opening) -> None:
    now = draft.now
    match opening:
        case NewRoom(quick=True):
            draft.add(facts.Opened(now, "quick", _QUICK_SETTINGS, starts_by=now + _QUICK_WAIT))
            seating.arrive(draft, arrival)
        case NewRoom():
            draft.add(facts.Opened(now, "hosted", DEFAULT_SETTINGS))
            draft.add(facts.HostChanged(seating.arrive(draft, arrival)))
        case NewSolo(fixture):
            draft.add(facts.Opened(now, "solo", Settings(fixture.rules)))
            draft.add(facts.Started(fixture, (seating.arrive(draft, arrival),), None))
            draft.add(facts.Dealt())
        case NewChallenge():
            _open_challenge(draft, arrival, opening)


def _open_challenge(draft: Draft, arrival: Arrive, opening: NewChallenge) -> None:
    settings = Settings(opening.fixture.rules, spectators="tables")
    draft.add(facts.Opened(draft.now, "challenge", settings, challenge=opening.challenge))
    ghosts = dict(enumerate(opening.ghosts, seating.arrive(draft, arrival) + 1))
    for seat, ghost in ghosts.items():
        draft.add(facts.Seated(seat, "ghost"))
        draft.add(facts.Named(seat, ghost.person))
    starts_at = None if opening.fixture.from_first_tap else draft.now + COUNTDOWN
    draft.add(facts.Started(opening.fixture, tuple(draft.room.seats), starts_at))
    for seat, ghost in ghosts.items():
        draft.add(facts.Scripted(seat, shifted(ghost.moves, starts_at or 0)))
    if starts_at is None:
        draft.add(facts.Dealt())
