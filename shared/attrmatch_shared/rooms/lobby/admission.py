"""Who may come into a group's room. Its short code lasts a year, so the code alone is no key."""

from hmac import compare_digest
from typing import Final

from ...engine.avatars import Avatar
from ...engine.timing import HOUR, MINUTE, Millis
from ...engine.types import PersonId
from ...groups import membership
from ...groups.classroom import MAX_TEACHERS, Lesson
from ...groups.membership import Member
from ...protocol.kept import AskToJoin
from ...refusals import Refusal
from .. import facts
from ..decision import Decision
from ..inputs import Arrive
from ..state import Room
from . import identity, roster

MAX_REQUESTS: Final = 50  # Waiting for the owner. One more pushes out the oldest.
_TEACHER_AWAY: Final = 15 * MINUTE
_NO_RACE_FOR: Final = 2 * HOUR  # A teacher's page may be left open when the pupils have gone.


def need_admission(room: Room, player: str, invitation: str) -> None:
    """To join or to watch. A newcomer needs the owner to be there, or the owner's invitation."""
    if room.classroom:
        if not may_watch_class(room, player):
            raise Refusal.NO_LESSON()
        return
    if room.group is None or room.connection_of(room.owner or 0):
        return
    number = room.id_of(player)
    is_known = number is not None and room.people[number].gone in (None, "removed")
    if not (is_known or compare_digest(invitation, room.group.invitation)):
        raise Refusal.NOT_ANSWERED_YET() if number in waiting(room) else Refusal.MEMBERS_ONLY()


def may_watch_class(room: Room, player: str) -> bool:
    return room.lesson is not None or room.is_teacher(room.id_of(player))


def lesson_ends_at(room: Room, lesson: Lesson) -> Millis:
    """Unless a teacher ends it sooner."""
    limit = max(lesson.started_at, (room.race and room.race.starts_at) or 0) + _NO_RACE_FOR
    staff = membership.teachers(room.group) if room.group else []
    if any(map(room.connection_of, staff)):
        return limit
    left = (
        room.seats[n].away_since if n in room.seats else room.people[n].unseated_at for n in staff
    )
    return min(limit, max([lesson.started_at, *left]) + _TEACHER_AWAY)


def need_lesson(room: Room, now: Millis) -> None:
    """After a restart, a request can come ahead of the timer that ends one."""
    if room.lesson is None or lesson_ends_at(room, room.lesson) <= now:
        raise Refusal.NO_LESSON()


def place_in_class(decision: Decision, arrival: Arrive) -> PersonId:
    """Teachers come at any time, and pupils during a lesson. The invitation makes a teacher."""
    room = decision.room
    assert room.group is not None
    number = room.tapped_by(arrival.device) or room.id_of(arrival.player, arrival.connection.tab)
    if number and room.is_teacher(number):
        return number
    if not room.is_pupil(number) and compare_digest(
        arrival.invitation.encode(), room.group.invitation.encode()
    ):
        return add_teacher(decision, arrival.player, arrival.name, arrival.avatar)
    need_lesson(room, decision.now)
    if not (number and room.is_pupil(number)):
        raise Refusal.WHO_ARE_YOU()
    return number


def add_teacher(decision: Decision, player: str, name: str, avatar: Avatar | None) -> PersonId:
    if (number := decision.room.id_of(player)) is None:
        number = roster.new_id(decision)
        identity.introduce(decision, number, player, avatar, program=False)
    group = decision.room.group
    assert group is not None
    if len(membership.teachers(group)) >= MAX_TEACHERS:
        raise Refusal.TOO_MANY_TEACHERS(most=MAX_TEACHERS)
    decision.add(
        facts.GroupChanged(membership.with_member(group, number, Member(decision.now, "teacher")))
    )
    decision.change_person(number, gone=None, watches=True)
    if name:
        identity.rename(decision, number, name)
    return number


def waiting(room: Room) -> list[PersonId]:
    """Those who have asked to join, the earliest first."""
    asked = (number for number, person in room.people.items() if person.gone == "asked")
    return sorted(asked, key=lambda number: (room.people[number].unseated_at, number))


def ask(decision: Decision, player: str, request: AskToJoin) -> None:
    room, number = decision.room, decision.room.id_of(player)
    if room.group is None:
        raise Refusal.UNKNOWN_ROOM()
    if room.classroom:
        raise Refusal.WHO_ARE_YOU() if room.lesson else Refusal.NO_LESSON()
    if number is not None and room.people[number].gone == "removed":
        raise Refusal.REMOVED()
    if room.belongs(number):
        return
    if room.settings.locked:
        raise Refusal.ROOM_LOCKED()
    if number is None:
        number = roster.new_id(decision)
        identity.introduce(decision, number, player, request.avatar, program=False)
    decision.change_person(number, gone="asked", unseated_at=decision.now)
    identity.take_chosen_name(decision, number, request.name)
    for oldest in waiting(decision.room)[:-MAX_REQUESTS]:
        decision.change_person(oldest, gone="left")


def answer(decision: Decision, number: PersonId, *, approved: bool) -> None:
    room = decision.room
    if room.group is None or number not in waiting(room):
        raise Refusal.PLAYER_GONE()
    decision.change_person(number, gone=None if approved else "left")
    if approved:
        identity.give_name(decision, number, room.people[number].identity.name)
        decision.add(
            facts.GroupChanged(membership.with_member(room.group, number, Member(decision.now)))
        )
