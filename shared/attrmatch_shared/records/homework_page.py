"""What teachers and pupils are shown of homework."""

from collections.abc import Mapping
from typing import Final

from ..engine.timing import DAY, Millis
from ..engine.types import PersonId
from ..groups.classroom import Assignment, Classroom, pupil_id
from ..groups.homework import due_at, is_for
from ..groups.membership import Group
from ..protocol.homework import ClassAssignment, OwnAssignment, WorkState, WorkView
from ..rooms.state import Room
from .work import Work

_ASKED_FOR: Final = 30 * DAY  # After its due date, while it is not done.


def assignments_of(room: Room, number: PersonId) -> list[Assignment]:
    """By due date."""
    group, classroom = room.group, room.classroom
    if group is None or classroom is None:
        return []
    theirs = (a for a in classroom.homework if is_for(group.members[number], classroom, a))
    return sorted(theirs, key=lambda each: each.due)


def in_teachers_order(group: Group, classroom: Classroom) -> list[Assignment]:
    """Without what was only for pupils who have left."""
    given = {id_ for member in group.members.values() for id_ in member.homework}
    wanted = (each for each in classroom.homework if not each.chosen or each.id in given)
    return sorted(wanted, key=lambda each: (each.due, each.id), reverse=True)


def for_teacher(
    classroom: Classroom, assignment: Assignment, works: Mapping[str, Work], now: Millis
) -> ClassAssignment:
    """`works` is by pupil's id."""
    id_, due, ends = assignment.id, assignment.due.isoformat(), due_at(classroom, assignment)
    views = tuple(_view(pupil, work, ends, now) for pupil, work in works.items())
    return ClassAssignment(id_, assignment.task, due, ends, assignment.chosen, views)


def for_pupil(
    classroom: Classroom, player: str, works: Mapping[Assignment, Work], now: Millis
) -> tuple[OwnAssignment, ...]:
    found = []
    for each, work in works.items():
        ends = due_at(classroom, each)
        if now < (ends + _ASKED_FOR if work.done_at is None else max(ends, work.done_at + DAY)):
            view = _view(pupil_id(player), work, ends, now)
            found.append(OwnAssignment(each.id, each.task, each.due.isoformat(), ends, view))
    return tuple(sorted(found, key=lambda each: each.work.done_at is not None))


def _view(pupil: str, work: Work, ends: Millis, now: Millis) -> WorkView:
    state: WorkState = "done" if work.done_at else "begun" if work.begun else "not_begun"
    if (work.done_at or now) >= ends:
        state = "late"
    return WorkView(pupil, state, work.done_at, work.misses, work.time)
