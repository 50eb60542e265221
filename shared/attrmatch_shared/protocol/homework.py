"""The messages about homework, the ladder and drills, in both directions.

A `due` is a date such as `2027-01-31`, and lasts until that day ends in the class's time zone.
"""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from ..engine.cards import Cards
from ..engine.modes import Mode
from ..engine.questions import LADDER, QUESTIONS_A_STEP
from ..engine.tasks import Task
from ..engine.timing import Millis
from .base import Answer, Count, Nonce, Query, Shape, Text
from .classes import Names, Pupil, TeacherCommand

HOMEWORK_A_PAGE: Final = 20

WorkState: TypeAlias = Literal["not_begun", "begun", "done", "late"]
"""`late` is whatever was not done when it was due, even if it has been done since."""


class SetHomework(TeacherCommand, frozen=True, tag="set_homework"):
    """Answered by `class_homework`. The very same again changes nothing."""

    task: Task
    due: Text | None = None
    """By default a week from today."""
    pupils: Names | None = None
    """Their ids. By default the class, with whoever joins it before the due date."""


class MoveHomework(TeacherCommand, frozen=True, tag="move_homework"):
    """Change its date. Answered by `class_homework`."""

    id: Count
    due: Text


class DeleteHomework(TeacherCommand, frozen=True, tag="delete_homework"):
    """Answered by `class_homework`; safe to repeat."""

    id: Count


class GetClassHomework(Query, frozen=True, tag="get_class_homework"):
    """As a teacher. Answered by `class_homework`, with 20 from `offset`, the latest first."""

    code: Text
    offset: Count = 0


class LearnerQuery(Query, frozen=True, kw_only=True):
    code: Text | None = None
    """A room's. If this device has tapped a name there, it asks as that pupil."""


class GetHomework(LearnerQuery, frozen=True, tag="get_homework"):
    """Answered by `homework`, which is empty for someone who is no pupil."""


class CourseQuery(LearnerQuery, frozen=True, kw_only=True):
    """About some homework, or else a drill, or else the ladder. Answered by `question`."""

    homework: Count | None = None
    drill: Task | None = None


class GetQuestion(CourseQuery, frozen=True, tag="get_question"):
    step: Count | None = None
    """First go to this step of the ladder, or as near to it as the player has come."""


class AnswerQuestion(CourseQuery, frozen=True, tag="answer_question"):
    """An answer to any but the present question counts for nothing, so it is safe to repeat.

    The answer is the next question, or after a miss the same one.
    """

    question: Text
    cards: Annotated[tuple[Count, ...], Meta(max_length=3)]
    """Without those that were given."""
    misses: Count = 0
    """At this question before this answer. A miss with too few is taken for a repeat."""


_Place: TypeAlias = Annotated[int, Meta(ge=0, le=len(LADDER) * QUESTIONS_A_STEP)]


class SaveLearning(Query, frozen=True, tag="save_learning"):
    """What a client has asked and judged by itself, in a drill or else on the ladder.

    Answered by `question`. It counts only if `number` is its `source`'s highest yet.
    """

    source: Nonce
    """An id of the client's own."""
    number: Count
    start: _Place
    """The `solved` from which the client went on. If the server's differs, the further holds."""
    solved: _Place
    tries: Annotated[int, Meta(ge=0, le=2**32)] = 0
    """The misses at the question that is now present."""
    passed: Annotated[int, Meta(ge=0, le=len(LADDER))] = 0
    """The highest step that was passed since the last of these, like `misses` and `time`."""
    misses: Count = 0
    time: Count = 0
    drill: Task | None = None


class Assigned(Shape, frozen=True):
    id: int
    task: Task
    due: str
    due_at: Millis
    """When the day `due` ends."""


class WorkView(Shape, frozen=True):
    """How far one pupil is with one piece of homework."""

    pupil: str
    state: WorkState
    """`late` is whatever was not done when it was due, even if it has a `done_at` since."""
    done_at: Millis | None
    misses: int
    time: Millis
    """Without breaks. It is 0 for a tapped name, like `misses`."""


class ClassAssignment(Assigned, frozen=True):
    chosen: bool
    """It is for chosen pupils, and not for the class."""
    work: tuple[WorkView, ...]
    """By name."""


class OwnAssignment(Assigned, frozen=True):
    work: WorkView


class ClassHomework(Answer, frozen=True, tag="class_homework"):
    pupils: tuple[Pupil, ...]
    time_zone: str
    today: str
    """In that zone."""
    total: int
    assignments: tuple[ClassAssignment, ...]


class Homework(Answer, frozen=True, tag="homework"):
    """What is still to do comes first, by due date."""

    assignments: tuple[OwnAssignment, ...]


class QuestionView(Answer, frozen=True, tag="question"):
    id: str
    given: Cards
    """Two cards of the set, or none."""
    choices: Cards
    """Any set counts. There are none once `solved` is `length`."""
    mode: Mode
    misses: int
    solved: int
    length: int
    passed: int
    """How many steps of the ladder the player has ever passed."""


HomeworkCommand: TypeAlias = SetHomework | MoveHomework | DeleteHomework
HomeworkQuery: TypeAlias = (
    HomeworkCommand | GetClassHomework | GetHomework | GetQuestion | AnswerQuestion | SaveLearning
)
HomeworkAnswer: TypeAlias = ClassHomework | Homework | QuestionView
