"""Kept rooms: a hosted room with a title, whose seats are its members and which lasts a year."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from ..engine.codes import long_id
from ..engine.terms import SeatId
from ..engine.timing import DAY, HOUR, Millis
from ..refusals import Refusal
from . import facts, merging
from .inputs import AT_ONCE, Decision, Keep, Timer
from .names import MAX_TITLE_LENGTH, clean_name
from .state import Kept, Room

KEPT_FOR: Final = 365 * DAY
_VISIT_ENDS_AFTER: Final = 2 * HOUR


def need_owner(room: Room, player: str) -> SeatId:
    seat = room.seat_of(player)
    if seat is None or seat != room.owner:
        raise Refusal.NOT_OWNER()
    return seat


def keep(decision: Decision, request: Keep) -> None:
    room = decision.room
    seat = need_owner(room, request.player)
    if room.ever_listed:
        raise Refusal.CANNOT_KEEP_LISTED()
    if not (title := clean_name(request.title, Refusal.TITLE_TOO_LONG, MAX_TITLE_LENGTH)):
        raise Refusal.TITLE_MISSING()
    if room.kept is not None:
        decision.add(facts.Titled(replace(room.kept, title=title, titled_by=seat)))
    elif room.seats[seat].connection is None:
        raise Refusal.JOIN_BEFORE_KEEPING()
    else:
        id_ = long_id("kept", decision.context.seed, room.code)
        decision.add(facts.Titled(Kept(id_, decision.now, title, seat)))


def forget_title(decision: Decision, player: str) -> None:
    room = decision.room
    author = room.people.get(room.kept.titled_by) if room.kept and room.kept.title else None
    if room.kept and author and author.player == player:
        decision.add(facts.Titled(replace(room.kept, title="")))


def moved(room: Room, code: str, now: Millis) -> Room:
    """The room under another code, with nobody in it yet."""
    if room.live_race:
        raise Refusal.WAIT_FOR_RACE_END()
    seats = {
        number: replace(seat, connection=None, away_since=now) if seat.connection else seat
        for number, seat in room.seats.items()
    }
    return replace(room, code=code, seats=seats, active_at=now)


def timers(room: Room) -> Iterator[Timer]:
    members = room.members()
    # Or the first stranger to find the code would own it.
    if members and room.owner not in members:
        heir = min(members, key=lambda seat: (room.seats[seat].connection is None, seat))
        yield AT_ONCE, lambda decision: decision.add(facts.HostChanged(heir))
    yield from merging.timers(room)
    # The next visit opens on the lobby, unless there is a match to finish.
    match = room.match
    is_unfinished = room.settings.rounds and match.played and not match.over
    if room.race and not (room.live_race or room.is_occupied or match.fresh or is_unfinished):
        yield room.active_at + _VISIT_ENDS_AFTER, lambda decision: decision.add(facts.ScoreReset())
