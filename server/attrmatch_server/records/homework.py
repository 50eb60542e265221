"""Finding a pupil's homework, and what a round or a change to the class does to their work."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from attrmatch_shared.engine.codes import parse_room_code
from attrmatch_shared.engine.race import LessonRef
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.groups.classroom import Assignment
from attrmatch_shared.groups.membership import pupils
from attrmatch_shared.records.homework_page import assignments_of
from attrmatch_shared.records.record import Record
from attrmatch_shared.records.work import Work, after_round, homework_field, noting_tap
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Store
from . import groups, learning, rooms, seen
from .base import DamagedDataError, NewerDataError


class Learner(NamedTuple):
    player: str
    room: Room | None = None  # A pupil's class, with only its group and its people.
    number: PersonId = 0
    lesson: LessonRef | None = None  # In which their name was tapped, if that is how they ask.

    def write(self, field: str, old: Work, new: Work) -> Put:
        number = self.lesson.number if self.lesson else 0
        return learning.write(self.player, field, noting_tap(old, new, number))

    @property
    def assignments(self) -> list[Assignment]:
        return assignments_of(self.room, self.number) if self.room else []

    def assignment(self, id_: int) -> Assignment:
        for each in self.assignments:
            if each.id == id_:
                return each
        raise Refusal.UNKNOWN_HOMEWORK()


async def learner(store: Store, player: str) -> Learner:
    """A pupil's player is made by their class, so that is the first group that they were in."""
    for id_, _ in await store.page(groups.MEMBER_OF + player, 0, 1):
        with suppress(DamagedDataError):  # The class's page will say so.
            room = await _class(store, id_)
            if room and (number := room.id_of(player)) and room.is_pupil(number):
                return Learner(player, room, number)
    return Learner(player)


async def learner_at(store: Store, player: str, device: str, code: str | None) -> Learner:
    """The pupil whose name the device has tapped in the room with this code, or its own player."""
    if id_ := code and await groups.room_for(store, parse_room_code(code)):
        with suppress(DamagedDataError):
            if (room := await _class(store, id_)) and (number := room.tapped_by(device)):
                return Learner(room.people[number].player, room, number, room.lesson_ref)
    return await learner(store, player)


async def _class(store: Store, id_: str) -> Room | None:
    group = await rooms.group_of(store, id_)
    if group is None or group.classroom is None:
        return None
    return Room(id_, group=group, people=await rooms.people_in(store, id_))


async def works_of(store: Store, who: Learner) -> dict[Assignment, Work]:
    theirs = who.assignments
    places = [(who.player, homework_field(each.id)) for each in theirs]
    return dict(zip(theirs, await learning.find(store, places), strict=True))


async def step_writes(store: Store, who: Learner, step: int, now: Millis) -> list[Put]:
    """Passing a step does all the lessons that were set up to it, however the pupil got there."""
    return [
        who.write(homework_field(each.id), work, replace(work, done_at=now))
        for each, work in (await works_of(store, who)).items()
        if each.task.kind == "lessons" and each.task.step <= step and work.done_at is None
    ]


async def round_writes(store: Store, before: Room, decision: Decision) -> list[Put]:
    """A round that was set is begun and ended. The day's puzzle counts however it was opened."""
    room = decision.ended_room or decision.room
    race, has_ended = room.race, decision.ended_room is not None
    if race is None or not room.traits.solo or not (has_ended or before.race is None):
        return []
    config, (run,) = race.config, race.runs.values()
    if not (config.homework or (config.on_its_day and run.time is not None)):
        return []
    player = room.people[run.seat].player
    if not config.homework and await seen.first_races(store, [player], config.deal) != [config.id]:
        return []
    with suppress(DamagedDataError, NewerDataError):  # The race must be recorded all the same.
        who = await learner(store, player)
        is_in_lesson = who.room and who.room.lesson and who.room.lesson_ref == config.lesson
        lesson = config.lesson.number if config.lesson and is_in_lesson else 0
        for each, work in (await works_of(store, who)).items():
            is_meant = each.id == config.homework if config.homework else each.task.kind == "daily"
            is_disowned = config.lesson and before.race and work.room != room.id  # By a correction.
            if is_meant and work.done_at is None and not is_disowned:
                new = replace(work, begun=True, room=room.id)
                if race.ended_at is not None:
                    new = after_round(new, run, config.rules, race.ended_at)
                new = noting_tap(work, new, lesson, config.id if has_ended else "")
                return [learning.write(player, homework_field(each.id), new)]
    return []


async def upload_writes(store: Store, player: str, record: Record) -> list[Put]:
    """A first attempt that solves the day's puzzle does homework that was set by then."""
    (run,), rules = record.runs, record.config.rules
    if record.config.on_its_day and run.time is not None:
        with suppress(DamagedDataError, NewerDataError):  # The race must be recorded all the same.
            who = await learner(store, player)
            for each, work in (await works_of(store, who)).items():
                is_meant = each.task.kind == "daily" and each.set_at <= record.ended_at
                if is_meant and work.done_at is None:
                    done = after_round(work, run, rules, record.ended_at)
                    return [who.write(homework_field(each.id), work, done)]
    return []


def index_writes(before: Room, room: Room) -> Iterator[Drop]:
    """Pupils' work goes with its homework."""
    old, new = before.classroom, room.classroom
    if old and new and room.group and old.homework is not new.homework:
        for id_ in {each.id for each in old.homework} - {each.id for each in new.homework}:
            for number in pupils(room.group):
                yield Drop(learning.LEARNING + room.people[number].player, homework_field(id_))
