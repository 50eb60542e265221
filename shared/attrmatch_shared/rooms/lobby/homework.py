"""A teacher's decisions about homework. How far each pupil is with it is kept with their player."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import Final

from msgspec.structs import replace

from ...engine.tasks import checked
from ...engine.types import PersonId
from ...groups.classroom import MAX_ASSIGNMENTS, Assignment, Classroom, pupil_id
from ...groups.homework import today
from ...groups.membership import Group, pupils
from ...protocol import homework as messages
from ...refusals import Refusal
from .. import facts
from ..decision import Decision

_USUAL_TIME: Final = timedelta(7)
_LONGEST_TIME: Final = timedelta(365)


def manage(decision: Decision, command: messages.HomeworkCommand) -> None:
    match command:
        case messages.SetHomework():
            _assign(decision, command)
        case messages.MoveHomework():
            _move(decision, command)
        case messages.DeleteHomework():
            _, classroom = _class_of(decision)
            _keep(decision, [each for each in classroom.homework if each.id != command.id])


def _assign(decision: Decision, command: messages.SetHomework) -> None:
    group, classroom = _class_of(decision)
    numbers = {pupil_id(decision.room.people[n].player): n for n in pupils(group)}
    if not numbers.keys() >= set(command.pupils or ()):
        raise Refusal.UNKNOWN_PUPIL()
    chosen = {numbers[pupil] for pupil in command.pupils or ()}
    if command.pupils is not None and not chosen:
        raise Refusal.NO_PUPIL_CHOSEN()
    day = today(classroom, decision.now)
    task, due = checked(command.task), _read_due(command.due, day)
    kept = [each for each in classroom.homework if not each.chosen or _given(group, each)]
    if any((each.task, each.due, _given(group, each)) == (task, due, chosen) for each in kept):
        return
    if len(kept) >= MAX_ASSIGNMENTS:
        oldest = min(kept, key=lambda each: each.due)
        if oldest.due >= day:
            raise Refusal.TOO_MUCH_HOMEWORK(most=MAX_ASSIGNMENTS)
        kept.remove(oldest)
    new = Assignment(classroom.last_homework + 1, task, due, bool(chosen), decision.now)
    decision.change_classroom(last_homework=new.id)
    _keep(decision, [*kept, new], chosen)


def _move(decision: Decision, command: messages.MoveHomework) -> None:
    _, classroom = _class_of(decision)
    if all(each.id != command.id for each in classroom.homework):
        raise Refusal.UNKNOWN_HOMEWORK()
    due = _read_due(command.due, today(classroom, decision.now))
    _keep(decision, [replace(a, due=due) if a.id == command.id else a for a in classroom.homework])


def _class_of(decision: Decision) -> tuple[Group, Classroom]:
    group = decision.room.group
    assert group is not None
    assert group.classroom is not None
    return group, group.classroom


def _given(group: Group, assignment: Assignment) -> set[PersonId]:
    return {n for n, member in group.members.items() if assignment.id in member.homework}


def _keep(
    decision: Decision, homework: Sequence[Assignment], chosen: Collection[PersonId] = ()
) -> None:
    """`chosen` are the pupils for whom the last of it is new."""
    group, classroom = _class_of(decision)
    ids, members = {each.id for each in homework}, {}
    for number, member in group.members.items():
        theirs = (*member.homework, homework[-1].id) if number in chosen else member.homework
        members[number] = replace(member, homework=tuple(id_ for id_ in theirs if id_ in ids))
    classroom = replace(classroom, homework=tuple(homework), homework_at=decision.now)
    decision.add(facts.GroupChanged(replace(group, members=members, classroom=classroom)))


def _read_due(typed: str | None, day: date) -> date:
    try:
        due = day + _USUAL_TIME if typed is None else date.fromisoformat(typed)
    except ValueError:
        raise Refusal.NOT_A_DATE(today=day.isoformat()) from None
    if not day <= due <= day + _LONGEST_TIME:
        raise Refusal.BAD_DUE_DATE()
    return due
