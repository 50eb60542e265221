"""How far a player is with the ladder, a drill or some homework. `Work` is a stored format."""

from typing import Final, NamedTuple

from msgspec.structs import replace

from ..engine import questions
from ..engine.cards import Cards
from ..engine.codes import long_id
from ..engine.finds import LONGEST_LOOK, finds
from ..engine.questions import DRILL_LENGTH, LADDER, QUESTIONS_A_STEP, Question
from ..engine.race import Run
from ..engine.rules import Rules
from ..engine.stored import Stored
from ..engine.tasks import Task
from ..engine.timing import Millis
from ..groups.classroom import RACES_KEPT
from ..protocol.homework import SaveLearning
from ..refusals import Refusal

WHOLE_LADDER: Final = Task("lessons", step=len(LADDER))
LADDER_FIELD: Final = "ladder"
SOURCES_KEPT: Final = 20
_LARGEST_TOTAL: Final = 2**40


class Work(Stored, frozen=True):
    at: int = 0  # The index of the present question.
    tries: int = 0  # The misses at it.
    turns: int = 0  # The questions or rounds that are behind, so that each next one is fresh.
    misses: int = 0
    time: Millis = 0
    touched_at: Millis = 0  # When a question was last asked for or answered.
    begun: bool = False
    done_at: Millis | None = None
    room: str = ""  # The id of its round's.
    passed: int = 0  # Steps, in the ladder's own record.
    tap: "Tap | None" = None  # If it was last worked on by a device that had tapped the name.
    saves: tuple[tuple[str, int], ...] = ()  # Each recent source's last `save_learning`.

    @property
    def is_under_way(self) -> bool:
        return self.begun or self.passed > 0 or self.done_at is not None

    def tap_in(self, lesson: int) -> "Tap | None":
        return self.tap if self.tap and self.tap.lesson == lesson else None


class Tap(Stored, frozen=True):
    """What it takes to undo a lesson's work, should the name have been the wrong one."""

    lesson: int
    before: Work
    races: tuple[str, ...] = ()  # The rounds that were begun and ended in it.


def noting_tap(old: Work, new: Work, lesson: int, race: str = "") -> Work:
    """`lesson` is 0 on a pupil's own device. Going on with the work there makes it theirs."""
    if not lesson:
        return replace(new, tap=None)
    tap = old.tap_in(lesson) or Tap(lesson, replace(old, room="", tap=None))
    return replace(new, tap=replace(tap, races=(*tap.races, race)[-RACES_KEPT:]) if race else tap)


def traded(own: Work, other: Work, lesson: int) -> Work:
    """A pupil's work, once they and another have traded a lesson's taps.

    What the other had begun earlier is not handed over, since part of it is really theirs.
    """
    undone, given = own.tap_in(lesson), other.tap_in(lesson)
    start = new = undone.before if undone else replace(own, tap=None)
    if given and other.is_under_way and not given.before.is_under_way:
        new = furthest(start, other)
    races = given.races if given else ()
    if not (undone or races or new != start):
        return own
    # A round that is under way is in one pupil's room, so the next is a new deal.
    tap = Tap(lesson, replace(start, room=""), races)
    return replace(new, room="", turns=max(own.turns, other.turns) + 1, tap=tap)


def furthest(one: Work, other: Work) -> Work:
    """For two players who turn out to be one."""

    def progress(work: Work) -> tuple[int, ...]:
        return work.done_at is not None, -(work.done_at or 0), work.passed, work.at, work.begun

    return replace(max(one, other, key=progress), tap=None)


def after_round(work: Work, run: Run, rules: Rules, ended_at: Millis) -> Work:
    time = sum(took for _, took in finds(run, [run], rules) if took <= LONGEST_LOOK)
    work = replace(work, begun=True, misses=work.misses + run.misses, time=work.time + time)
    if run.time is None:
        return replace(work, room="", turns=work.turns + 1)
    return replace(work, done_at=ended_at)


class Course(NamedTuple):
    """A player's way through the questions of one task."""

    player: str
    field: str  # Under which the work is stored.
    task: Task
    work: Work

    @property
    def length(self) -> int:
        return self.task.step * QUESTIONS_A_STEP or DRILL_LENGTH

    @property
    def is_over(self) -> bool:
        return self.work.at >= self.length

    @property
    def question_id(self) -> str:
        return long_id("question", self.player, self.field, self.work.at, self.work.turns)

    @property
    def question(self) -> Question:
        task, index, seed = self.task, self.work.at, self.question_id
        if self.is_over:
            return Question((), (), task.mode)
        if task.kind == "lessons":
            return questions.on_ladder(index, seed)
        if task.feature:
            return questions.on_feature(task.feature, task.mode, index, seed)
        return questions.on_kind(task.differences, task.mode, index, seed)

    def changed(self, **changes: object) -> "Course":
        return self._replace(work=replace(self.work, **changes))

    def answered(self, question_id: str, picks: Cards, misses: int, now: Millis) -> "Course":
        """The same course if the answer is a repeat."""
        work, question = self.work, self.question
        if self.is_over or question_id != self.question_id:
            return self
        if not question.offers(picks):
            raise Refusal.BAD_ANSWER(cards=3 - len(question.given))
        look = now - work.touched_at
        time = work.time + (look if 0 < look <= LONGEST_LOOK else 0)
        timed = self.changed(begun=True, time=time, touched_at=now)
        if question.is_solved_by(picks):
            return timed.changed(at=work.at + 1, tries=0, turns=work.turns + 1)
        if misses < work.tries:
            return self
        return timed.changed(tries=work.tries + 1, misses=work.misses + 1)

    def saved(self, save: SaveLearning, now: Millis) -> "Course":
        """The same course for a repeat. If two devices have moved, the further one holds."""
        work, numbers = self.work, dict(self.work.saves)
        if save.number <= numbers.pop(save.source, -1):
            return self
        at = min(save.solved, self.length)
        course = self
        if save.start == work.at or at > work.at:
            course = self.changed(at=at, tries=save.tries, turns=work.turns + (at != work.at))
        if self.field == LADDER_FIELD:
            course = course.changed(passed=max(work.passed, save.passed, at // QUESTIONS_A_STEP))
        return course.changed(
            begun=True,
            misses=min(work.misses + save.misses, _LARGEST_TOTAL),
            time=min(work.time + save.time, _LARGEST_TOTAL),
            touched_at=now,
            saves=(*numbers.items(), (save.source, save.number))[-SOURCES_KEPT:],
        )


def homework_field(id_: int) -> str:
    """A pupil has one class, so an id is enough."""
    return f"homework {id_}"


def drill_field(task: Task) -> str:
    return f"drill {task.feature or task.differences} {task.mode}"
