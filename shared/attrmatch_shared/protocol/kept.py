"""The messages about kept rooms, in both directions. Each `code` is as typed or pasted.

Except from `ask_to_join`, an outsider gets `not_found`, whether or not the room exists.
"""

from typing import TypeAlias

from ..engine.avatars import Avatar
from ..engine.rules import Rules
from ..engine.timing import Millis
from ..engine.types import PersonId, Role
from .base import Answer, Count, Query, Shape, Text
from .shapes import Face


class KeepRoom(Query, frozen=True, tag="keep_room"):
    """As its owner, keep a room, or give a kept one another title. Answered by `room_page`."""

    code: Text
    title: Text


class GetRoomPage(Query, frozen=True, tag="get_room_page"):
    """As a member. Answered by `room_page`."""

    code: Text


class ChangeCode(Query, frozen=True, tag="change_code"):
    """As its owner, move a kept room to a new code. Answered by `room_page`.

    It must be between races, and everyone in the room gets `ejected`.
    """

    code: Text


class DeleteRoom(Query, frozen=True, tag="delete_room"):
    """As its owner. Answered by `done`."""

    code: Text


class RemoveMember(Query, frozen=True, tag="remove_member"):
    """As its owner, do what `remove` does, with no seat. Answered by `room_page`."""

    code: Text
    seat: Count


class LeaveKeptRoom(Query, frozen=True, tag="leave_kept_room"):
    """Stop being a member, with no seat. Answered by `done`."""

    code: Text


class AskToJoin(Query, frozen=True, tag="ask_to_join"):
    """Ask a kept room's owner to be made a member. Answered by `done`.

    Once approved, the room is in `my_rooms`.
    """

    code: Text
    name: Text = ""
    avatar: Avatar | None = None


class AnswerRequest(Query, frozen=True, tag="answer_request"):
    """As its owner, answer someone who has asked to join. Answered by `room_page`."""

    code: Text
    seat: Count
    approved: bool


class GetMyRooms(Query, frozen=True, tag="get_my_rooms"):
    """Answered by `my_rooms`."""

    day: Text | None = None
    """A daily puzzle's date or `today`, to be told one's place on it in each room."""


class DailyPlace(Shape, frozen=True):
    """Where a first attempt at a daily puzzle stands among the members who have solved it."""

    place: int
    solvers: int


class MyRoom(Shape, frozen=True):
    """A kept room that the player is a member of."""

    id: str
    """Stays the same when the code changes."""
    code: str
    title: str
    owned: bool
    members: int
    here: int
    faces: tuple[Face, ...]
    """The first five of those who are here."""
    running: bool
    visited_at: Millis
    requests: int
    """For its owner: how many have asked to join."""
    role: Role
    """The player's. It is `member` unless this is a class."""
    daily: DailyPlace | None = None
    """The reader's own, on the day that was asked for, if their first attempt solved it.

    A class has none.
    """


class DailyResult(Shape, frozen=True):
    """A member's first attempt at a daily puzzle."""

    time: Millis | None
    """Nil if they gave up."""
    hints: int
    place: int | None
    pauses: int = 0


class Member(Shape, frozen=True):
    face: Face
    here: bool
    won: int
    """How many races the reader has finished ahead of this member."""
    lost: int
    dailies: tuple[DailyResult | None, ...]
    """One for each of the page's `days`."""
    week_points: int | None
    """Nil where it is private. So are the results of those who did not lead on a day."""
    week_place: int | None


class PastMatch(Shape, frozen=True):
    id: str
    """Of its report."""
    at: Millis
    """When its last round ended."""
    rounds: int
    leaders: tuple[PersonId, ...]
    teams: tuple[int, ...]
    """Those that led, in a match of teams."""
    faces: tuple[Face, ...]
    """The leaders, as they were then."""


class SharedBest(Shape, frozen=True):
    """The most sets found together against the clock."""

    rules: Rules
    sets: int
    at: Millis
    faces: tuple[Face, ...]


class RoomPage(Answer, frozen=True, tag="room_page"):
    room: MyRoom
    you: PersonId
    owner: PersonId | None
    members: tuple[Member, ...]
    """By the week's points."""
    days: tuple[str, ...]
    """The last seven dates, today last."""
    matches: tuple[PastMatch, ...]
    """Newest first."""
    expires_at: Millis
    invitation: str | None
    """The invitation's secret, for its owner."""
    requests: tuple[Face, ...]
    """For its owner: those who have asked to join."""
    bests: tuple[SharedBest, ...] = ()
    """Newest first."""


class MyRooms(Answer, frozen=True, tag="my_rooms"):
    rooms: tuple[MyRoom, ...]
    """The last visited first."""


GroupCommand: TypeAlias = (
    KeepRoom | ChangeCode | DeleteRoom | RemoveMember | LeaveKeptRoom | AnswerRequest
)
GroupQuery: TypeAlias = GroupCommand | GetRoomPage | GetMyRooms | AskToJoin
GroupAnswer: TypeAlias = RoomPage | MyRooms
