"""Answers to the requests about homework, the ladder and drills. None needs a seat."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from attrmatch_shared.engine.questions import QUESTIONS_A_STEP
from attrmatch_shared.engine.tasks import checked, checked_step
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.groups.classroom import pupil_id
from attrmatch_shared.groups.homework import is_for, today
from attrmatch_shared.protocol import homework as messages
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.records import homework_page
from attrmatch_shared.records.class_page import class_page
from attrmatch_shared.records.work import (
    LADDER_FIELD,
    WHOLE_LADDER,
    Course,
    Work,
    drill_field,
    homework_field,
)
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.inputs import ManageClass
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views import visibility

from ..buckets import Allowance
from ..records import homework, learning
from ..records.base import SubmitToRoom
from ..records.homework import Learner
from ..store.base import Put, Store
from .caller import Caller
from .classes import ClassQueries
from .groups import membership


class HomeworkQueries:
    def __init__(
        self,
        store: Store,
        now: Callable[[], Millis],
        submit: SubmitToRoom,
        classes: ClassQueries,
        max_new_courses: int,
    ) -> None:
        self._store = store
        self._now = now
        self._submit = submit
        self._classes = classes
        self._new_courses = Allowance(max_new_courses)

    async def answer(self, caller: Caller, query: messages.HomeworkQuery) -> Answer:
        if isinstance(query, messages.SaveLearning):
            return await self._save(caller, query)
        if isinstance(query, messages.LearnerQuery):
            who = await homework.learner_at(self._store, caller.player, caller.device, query.code)
            if isinstance(query, messages.GetHomework):
                return await self._own(query.seq, who)
            return await self._question(who, query, caller.address)
        room = await self._classes.class_of(caller.player, query.code)
        if not room.is_teacher(room.id_of(caller.player)):
            raise Refusal.NOT_TEACHER()
        if isinstance(query, messages.GetClassHomework):
            return await self._of_class(query.seq, room, caller.player, query.offset)
        room = await self._submit(room.id, ManageClass(caller.player, caller.device, query))
        return await self._of_class(query.seq, room, caller.player, 0)

    async def _of_class(self, seq: int, room: Room, player: str, offset: int) -> Answer:
        room, group, you = membership(room, player)
        classroom, now = group.classroom, self._now()
        assert classroom is not None
        pupils = class_page(seq, room, group, you).pupils
        listed, views = homework_page.in_teachers_order(group, classroom), []
        for each in listed[offset : offset + messages.HOMEWORK_A_PAGE]:
            seats = (pupil.face.seat for pupil in pupils)
            given = [
                room.people[n].player for n in seats if is_for(group.members[n], classroom, each)
            ]
            found = await learning.find(self._store, [(p, homework_field(each.id)) for p in given])
            works = dict(zip(map(pupil_id, given), found, strict=True))
            views.append(homework_page.for_teacher(classroom, each, works, now))
            await asyncio.sleep(0)
        zone, day = classroom.time_zone, today(classroom, now).isoformat()
        return messages.ClassHomework(seq, pupils, zone, day, len(listed), tuple(views))

    async def _own(self, seq: int, who: Learner) -> Answer:
        if who.room is None or who.room.classroom is None:
            return messages.Homework(seq, ())
        works = await homework.works_of(self._store, who)
        views = homework_page.for_pupil(who.room.classroom, who.player, works, self._now())
        shown = visibility.own_homework(who.room, views, tapped=who.lesson is not None)
        return messages.Homework(seq, shown)

    async def _save(self, caller: Caller, save: messages.SaveLearning) -> Answer:
        who, now = await homework.learner(self._store, caller.player), self._now()
        query = messages.GetQuestion(save.seq, drill=save.drill)
        (ladder,) = await learning.find(self._store, [(who.player, LADDER_FIELD)])
        before = await self._course(who, query, ladder)
        if (course := before.saved(save, now)) != before:
            self._admit(before, caller.address)
            writes = [who.write(course.field, before.work, course.work)]
            if save.passed and course.field == LADDER_FIELD:
                writes += await homework.step_writes(self._store, who, save.passed, now)
            await self._store.write(writes)
        return await self._question(who, query, caller.address)

    def _admit(self, course: Course, address: str) -> None:
        if not course.work.touched_at and not self._new_courses.take(address):
            raise Refusal.TOO_MANY_NEW_ROUNDS()

    async def _question(
        self, who: Learner, query: messages.GetQuestion | messages.AnswerQuestion, address: str
    ) -> Answer:
        now = self._now()
        (ladder,) = await learning.find(self._store, [(who.player, LADDER_FIELD)])
        course = before = await self._course(who, query, ladder)
        if isinstance(query, messages.AnswerQuestion):
            course = course.answered(query.question, query.cards, query.misses, now)
        elif query.homework is not None:
            course = course if course.is_over else course.changed(touched_at=now)
        elif query.step is not None and query.drill is None:
            start = min(checked_step(query.step) - 1, ladder.passed) * QUESTIONS_A_STEP
            course = course.changed(at=start, tries=0)
        passed = ladder.passed
        if course != before:
            self._admit(before, address)
            has_solved = course.work.turns > before.work.turns
            step, rest = divmod(course.work.at, QUESTIONS_A_STEP)
            writes: list[Put] = []
            if has_solved and course.task.kind == "lessons":
                passed = max(passed, step)
                writes += [] if rest else await homework.step_writes(self._store, who, step, now)
                at = max(ladder.at, course.work.at)
                climbed = replace(ladder, at=at, tries=0, passed=passed, touched_at=now)
                writes.append(who.write(LADDER_FIELD, ladder, climbed))
            if course.field == LADDER_FIELD:
                course = course.changed(passed=passed)
            elif query.homework is not None and course.is_over:
                course = course.changed(done_at=now)
            # Last, so that it stands over any other write to its field.
            await self._store.write([*writes, who.write(course.field, before.work, course.work)])
        work = course.work
        figures = work.tries, work.at, course.length, passed
        return messages.QuestionView(query.seq, course.question_id, *course.question, *figures)

    async def _course(self, who: Learner, query: messages.CourseQuery, ladder: Work) -> Course:
        if query.homework is not None:
            field, task = homework_field(query.homework), who.assignment(query.homework).task
            if task.is_round:
                raise Refusal.HOMEWORK_IS_ROUND()
        elif query.drill is not None:
            if (task := checked(query.drill)).kind != "drill":
                raise Refusal.BAD_DRILL()
            field = drill_field(task)
        else:
            return Course(who.player, LADDER_FIELD, WHOLE_LADDER, ladder)
        course = Course(
            who.player, field, task, *await learning.find(self._store, [(who.player, field)])
        )
        if course.work.done_at is not None:
            return course.changed(at=course.length)
        if task.kind == "lessons":  # From where the pupil stands, but always with the last step.
            start = min(ladder.passed, task.step - 1) * QUESTIONS_A_STEP
            return course.changed(at=max(course.work.at, start))
        # A drill comes round again, but not for its last answer being sent twice.
        anew = course.changed(at=0)
        is_repeat = (
            isinstance(query, messages.AnswerQuestion) and query.question != anew.question_id
        )
        return anew if course.is_over and not is_repeat else course
