"""The part of the client that is about homework, the ladder and drills."""

from collections.abc import Iterable
from datetime import date

from attrmatch_shared.engine.tasks import Task
from attrmatch_shared.protocol import homework as messages
from attrmatch_shared.protocol.homework import ClassHomework, OwnAssignment, QuestionView

from .classroom import Classes


class Homework(Classes):
    async def set_homework(
        self,
        code: str,
        task: Task,
        *,
        due: date | str | None = None,
        pupils: Iterable[str] | None = None,
    ) -> ClassHomework:
        """By default it is for the whole class, and due in a week."""
        fields = code, task, due and str(due), None if pupils is None else tuple(pupils)
        return await self._ask(ClassHomework, messages.SetHomework, *fields)

    async def move_homework(self, code: str, id: int, due: date | str) -> ClassHomework:
        return await self._ask(ClassHomework, messages.MoveHomework, code, id, str(due))

    async def delete_homework(self, code: str, id: int) -> ClassHomework:
        return await self._ask(ClassHomework, messages.DeleteHomework, code, id)

    async def class_homework(self, code: str, *, offset: int = 0) -> ClassHomework:
        return await self._ask(ClassHomework, messages.GetClassHomework, code, offset)

    async def homework(self, *, code: str | None = None) -> tuple[OwnAssignment, ...]:
        """A pupil's own. With a class's `code`, it is for the name that was tapped there."""
        return (await self._ask(messages.Homework, messages.GetHomework, code=code)).assignments

    async def question(
        self,
        *,
        homework: int | None = None,
        drill: Task | None = None,
        step: int | None = None,
        code: str | None = None,
    ) -> QuestionView:
        """The present question of some homework, or else of a drill, or else of the ladder."""
        return await self._ask(
            QuestionView, messages.GetQuestion, step, homework=homework, drill=drill, code=code
        )

    async def answer(
        self,
        question: QuestionView,
        cards: Iterable[int],
        *,
        homework: int | None = None,
        drill: Task | None = None,
        code: str | None = None,
    ) -> QuestionView:
        """Returns the next question, or after a miss the same one."""
        request, fields = messages.AnswerQuestion, (question.id, tuple(cards), question.misses)
        return await self._ask(
            QuestionView, request, *fields, homework=homework, drill=drill, code=code
        )
