"""What a class shows its teachers and pupils, and a device that has yet to tap a name."""

from collections.abc import Iterable
from unicodedata import normalize

from ..engine.codes import in_fives
from ..engine.types import PersonId
from ..groups.classroom import card_codes, pupil_id
from ..groups.membership import KEPT_FOR, Group, pupils, teachers
from ..protocol.classes import ClassPage, LessonView, Pupil, PupilCard, PupilCards, Roll
from ..protocol.shapes import Face
from ..rooms.lobby.names import as_read
from ..rooms.state import Room
from ..views import visibility
from ..views.lobby import face_of
from .group_page import my_room


def class_page(seq: int, room: Room, group: Group, you: PersonId) -> ClassPage:
    classroom = group.classroom
    assert classroom is not None
    lesson = classroom.lesson
    return ClassPage(
        seq,
        my_room(room, group, you),
        you,
        tuple(_face(room, number) for number in teachers(group)),
        listed(room, visibility.pupils_shown(room, you)),
        LessonView(lesson.started_at, lesson.ended_at) if lesson else None,
        classroom.self_add,
        classroom.time_zone,
        f"{group.code}#{group.invitation}" if room.is_teacher(you) else None,
        room.used_at + KEPT_FOR,
    )


def roll(seq: int, room: Room, group: Group, you: PersonId | None) -> Roll:
    yours = pupil_id(room.people[you].player) if you and room.is_pupil(you) else None
    self_add = group.classroom is not None and group.classroom.self_add
    return Roll(seq, group.title, listed(room, pupils(group)), yours, self_add)


def cards(seq: int, room: Room, group: Group, numbers: Iterable[PersonId]) -> PupilCards:
    found = []
    for pupil in listed(room, numbers):
        code, secret = card_codes(group.members[pupil.face.seat].card)
        found.append(PupilCard(pupil.id, pupil.face, in_fives(code), secret))
    return PupilCards(seq, tuple(found))


def listed(room: Room, numbers: Iterable[PersonId]) -> tuple[Pupil, ...]:
    found = (
        Pupil(
            pupil_id(room.people[n].player),
            _face(room, n),
            room.connection_of(n) is not None,
            room.is_name_taken(n),
        )
        for n in numbers
    )
    return tuple(sorted(found, key=lambda pupil: normalize("NFD", as_read(pupil.face.name))))


def _face(room: Room, number: PersonId) -> Face:
    """By the typed name even where races show generated ones, or no pupil could find theirs."""
    return face_of(number, room.people[number].identity)
