"""What becomes of their seats when two players are linked into one."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ..engine.terms import SeatId
from . import facts, rounds, seating
from .inputs import AT_ONCE, Decision, Timer
from .state import Ledger, Room


def merge(decision: Decision, source: str, target: str) -> None:
    """If both have a seat, both seats stay, so that no run is cut short and no score is lost."""
    for seat, person in decision.room.people.items():
        if person.player == source:
            decision.add(facts.Named(seat, replace(person, player=target)))


def timers(room: Room) -> Iterator[Timer]:
    """A player is one member of a kept room. A spare seat goes once nobody is using it."""
    if room.live_race:
        return
    firsts: dict[str, SeatId] = {}
    for seat in sorted(room.members(), key=lambda seat: (seat != room.owner, seat)):
        first = firsts.setdefault(room.people[seat].player, seat)
        if first != seat and room.seats[seat].connection is None:
            yield AT_ONCE, partial(_fold, spare=seat, into=first)


def _fold(decision: Decision, spare: SeatId, into: SeatId) -> None:
    room = decision.room
    decision.add(facts.Scored(room.match, _folded(room.ledger, {spare: into})))
    seating.leave(decision, spare)
    rounds.follow_lobby(decision)


def _folded(ledger: Ledger, moved: dict[SeatId, SeatId]) -> Ledger:
    ahead: dict[SeatId, dict[SeatId, int]] = {}
    for old_seat, rivals in ledger.ahead.items():
        for old_rival, times in rivals.items():
            seat, rival = moved.get(old_seat, old_seat), moved.get(old_rival, old_rival)
            if seat != rival:
                row = ahead.setdefault(seat, {})
                row[rival] = row.get(rival, 0) + times
    matches = (
        replace(past, leaders=tuple(sorted({moved.get(seat, seat) for seat in past.leaders})))
        for past in ledger.matches
    )
    return Ledger(tuple(matches), ahead)
