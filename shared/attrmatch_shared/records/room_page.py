"""What a kept room shows its members. It holds no deal code and no replay's id."""

from collections.abc import Mapping, Sequence
from typing import Final

from ..engine.terms import SeatId
from ..protocol.kept import DailyResult, Face, Member, MyRoom, RoomPage
from ..protocol.shapes import Round
from ..rooms.keeping import KEPT_FOR
from ..rooms.ranks import ranks
from ..rooms.state import Kept, Room

_FACES_SHOWN: Final = 5


def my_room(room: Room, kept: Kept, seat: SeatId) -> MyRoom:
    members = room.members()
    here = [member for member in members if room.seats[member].connection]
    return MyRoom(
        kept.id,
        room.code,
        kept.title,
        seat == room.owner,
        len(members),
        len(here),
        tuple(_face(room, member) for member in here[:_FACES_SHOWN]),
        room.live_race is not None,
        room.active_at,
    )


def room_page(
    seq: int, room: Room, kept: Kept, you: SeatId, week: Mapping[str, Mapping[SeatId, Round]]
) -> RoomPage:
    """`week` has the members' first attempts at each day's puzzle, today last."""
    days = [_daily_results(attempts) for attempts in week.values()]
    points = _week_points(days)
    places = ranks({seat: (-total,) for seat, total in points.items()})
    ahead = room.ledger.ahead
    members = [
        Member(
            _face(room, seat),
            room.seats[seat].connection is not None,
            ahead.get(you, {}).get(seat, 0),
            ahead.get(seat, {}).get(you, 0),
            tuple(day.get(seat) for day in days),
            points.get(seat, 0),
            places.get(seat),
        )
        for seat in room.members()
    ]
    members.sort(key=lambda member: -member.week_points)
    return RoomPage(
        seq,
        my_room(room, kept, you),
        you,
        room.owner,
        tuple(members),
        tuple(week),
        room.ledger.matches,
        room.active_at + KEPT_FOR,
    )


def _face(room: Room, seat: SeatId) -> Face:
    return Face(seat, room.name_of(seat), room.avatar_of(seat))


def _daily_results(attempts: Mapping[SeatId, Round]) -> dict[SeatId, DailyResult]:
    """Alone, hints come at once and could solve a puzzle in seconds. So fewer hints ranks first."""
    places = ranks({n: (each.hints, each.time) for n, each in attempts.items() if each.time})
    return {n: DailyResult(each.time, each.hints, places.get(n)) for n, each in attempts.items()}


def _week_points(days: Sequence[Mapping[SeatId, DailyResult]]) -> dict[SeatId, int]:
    """A point for solving a puzzle, and one for each member who solved it and ranks no higher."""
    points: dict[SeatId, int] = {}
    for day in days:
        places = {seat: result.place for seat, result in day.items() if result.place}
        for seat, place in places.items():
            points[seat] = points.get(seat, 0) + len(places) - place + 1
    return points
