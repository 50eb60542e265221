"""A class's lesson: the time in which pupils may come in, on any device, by tapping their name."""

from msgspec.structs import replace

from ...engine.types import PersonId
from ...groups.classroom import Lesson
from ...groups.membership import pupils
from ...refusals import Refusal
from .. import facts
from ..decision import Decision
from ..match import standings
from ..race import lifecycle
from ..state import Person
from . import seating


def start(decision: Decision) -> None:
    """The room is cleared, since a tap must show nothing of what that pupil did before."""
    room = decision.room
    if room.classroom is None or room.lesson:
        return
    lifecycle.need_no_race(room)
    last = room.classroom.lesson
    decision.add(facts.RaceCleared())
    decision.add(facts.ScoreReset())
    decision.add(facts.Configured(replace(room.settings, locked=False)))
    decision.change_classroom(lesson=Lesson(last.number + 1 if last else 1, decision.now))


def end(decision: Decision) -> None:
    if (group := decision.room.group) is None or decision.room.lesson is None:
        return
    lifecycle.end(decision, "host")
    if decision.room.match.played:
        standings.end(decision)
    decision.change_lesson(ended_at=decision.now, taps={})
    for number in pupils(group):
        if number in decision.room.seats:
            seating.unseat(decision, number)
        decision.change_person(number, watches=False, benched=False)


def tap(decision: Decision, device: str, number: PersonId | None) -> None:
    """A device has one name at a time. With no number it gives that back."""
    room, held = decision.room, decision.room.tapped_by(device)
    if number == held:
        return
    if number and room.is_name_taken(number):
        raise Refusal.NAME_IN_USE()
    if number and room.settings.locked:
        raise Refusal.ROOM_LOCKED()
    if held:
        seating.step_out(decision, held)
    if number and (lesson := decision.room.lesson):
        decision.change_lesson(taps=lesson.taps | {lesson.tap_key(device): number})


def trade_places(decision: Decision, one: PersonId, other: PersonId) -> None:
    """Two pupils trade numbers. Taps, seats, runs and points go by number, and so change hands.

    Nobody has to sit down again, and a race that is running goes on.
    """
    lesson = decision.room.classroom and decision.room.classroom.lesson
    if not lesson:
        raise Refusal.NO_LESSON()
    for number in {one, other}.intersection(decision.room.seats).difference(lesson.taps.values()):
        seating.step_out(decision, number)  # A pupil's own device cannot be anyone else.
    room, group, pairs = decision.room, decision.room.group, ((one, other), (other, one))
    assert group is not None

    def in_place_of(old: Person, new: Person) -> Person:
        played_as = old.played_as and room.shown(new.identity)
        return replace(new, played_as=played_as, watches=old.watches, benched=old.benched)

    people = {n: in_place_of(room.people[n], room.people[m]) for n, m in pairs}
    members = group.members | {n: group.members[m] for n, m in pairs}
    decision.add(facts.PeopleChanged(people))
    decision.add(facts.GroupChanged(replace(group, members=members)))
    decision.traded = (one, other)
