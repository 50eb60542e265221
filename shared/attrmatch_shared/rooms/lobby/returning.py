"""What a room holds for someone who has gone off to another screen without leaving it."""

from typing import Final, Literal

from ...engine.timing import HOUR, MINUTE, Millis
from .. import facts
from ..decision import Decision
from ..state import Room

_VISIT_OVER_AFTER: Final = 2 * HOUR  # A group's room outlasts its visits.
_RENEW_AFTER: Final = MINUTE


def goes_on(room: Room, now: Millis) -> bool:
    is_spent = not room.traits.rematches and room.race is not None and room.live_race is None
    is_visited = room.is_occupied or now < room.active_at + _VISIT_OVER_AFTER
    return room.phase == "open" and is_visited and not is_spent


def what_waits(room: Room, player: str) -> Literal["seat", "race"] | None:
    number = room.id_of(player)
    if number is None or number not in room.seats or room.connection_of(number):
        return None
    return "race" if room.live_race and room.live_race.is_racing(number) else "seat"


def last_there(room: Room, player: str, now: Millis) -> Millis | None:
    """None if they have left. A group's member with no seat may have, and stays a member."""
    number = room.id_of(player)
    if number is None or not room.belongs(number) or not goes_on(room, now):
        return None
    if seat := room.seats.get(number):
        return now if seat.connection else seat.away_since
    return None if room.group else room.people[number].unseated_at


def hold(decision: Decision, player: str) -> None:
    """Someone who is ready, and listens for the start, keeps their seat however long it takes."""
    room = decision.room
    number = room.id_of(player) or 0
    seat = room.seats.get(number)
    is_waiting = seat and seat.ready and seat.connection is None and room.is_occupied
    if seat and is_waiting and decision.now >= seat.away_since + _RENEW_AFTER:
        decision.add(facts.Disconnected(number, decision.now))
