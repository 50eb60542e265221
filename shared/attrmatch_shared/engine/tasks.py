"""What a teacher can set, and a player can practise."""

from typing import Final, Literal

from ..refusals import Refusal
from .cards import FEATURES, Feature
from .modes import Mode
from .questions import LADDER
from .rules import Rules, why_unplayable
from .stored import Stored

_KINDS_OF_SET: Final = range(1, len(FEATURES) + 1)


class Task(Stored, frozen=True):
    kind: Literal["lessons", "drill", "daily", "round"]
    step: int = 0
    """Lessons go up to this step of the ladder, which counts from 1."""
    feature: Feature | None = None
    """A drill trains this, or else the sets with so many `differences`."""
    differences: int = 0
    """From 1 to 4."""
    mode: Mode = "starter"
    """Of a drill or a round. A drill that needs fill is always `full`."""
    goal: int = 0
    """A round's, in sets; 0 is the whole deal."""

    @property
    def is_round(self) -> bool:
        """It is played in a solo room, and not question by question."""
        return self.kind in ("daily", "round")

    @property
    def rules(self) -> Rules:
        return Rules(self.mode, "own", self.goal, hints=True)


def checked(task: Task) -> Task:
    """With only the fields that its kind has, so that equal tasks compare equal."""
    match task.kind:
        case "lessons":
            return Task("lessons", step=checked_step(task.step))
        case "daily":
            return Task("daily", mode="puzzle")
        case "round":
            if refusal := why_unplayable(task.rules):
                raise refusal
            return Task("round", mode=task.mode, goal=task.goal)
    if task.differences not in ((0,) if task.feature else _KINDS_OF_SET):
        raise Refusal.BAD_DRILL()
    needs_fill = task.feature == "fill" or task.differences == len(FEATURES)
    mode: Mode = "full" if needs_fill or task.mode != "starter" else "starter"
    return Task("drill", feature=task.feature, differences=task.differences, mode=mode)


def checked_step(step: int) -> int:
    if not 1 <= step <= len(LADDER):
        raise Refusal.BAD_STEP(last=len(LADDER))
    return step
