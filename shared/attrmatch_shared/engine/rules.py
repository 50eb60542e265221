"""How a race is played, for everyone in it."""

from typing import Final

from ..refusals import Refusal, Refused
from .finishes import AGAINST_CLOCK, FinishRule
from .formats import FORMATS, FormatName
from .modes import MODES, Mode
from .scorings import MOST_SETS, Scoring
from .stored import Stored
from .timing import SECOND, Millis
from .types import Teamwork

LENGTHS: Final = (60, 120, 180, 300)
"""How many seconds a race against the clock may last."""

_LONGEST_EVENED: Final = 30


class Rules(Stored, frozen=True):
    """What a race is played by."""

    mode: Mode
    format: FormatName
    """`own` is Own table, `same` Same tables, `one` One table, and `teams` Team tables."""
    goal: int
    """The finish line in sets; 0 is the whole deal."""
    hints: bool
    seconds: int = 0
    """Against the clock: most sets in this many seconds. `goal` is then 0."""
    evened: bool = False
    """Each racer has a target of their own."""
    teamwork: Teamwork | None = None
    """How partners share the sets out, in a format that has them. `free` is Any way."""

    @property
    def finish(self) -> FinishRule:
        return AGAINST_CLOCK if self.seconds else FORMATS[self.format].finish

    @property
    def scoring(self) -> Scoring:
        return MOST_SETS if self.seconds else FORMATS[self.format].scoring

    @property
    def is_endless(self) -> bool:
        """Whether a table that runs out of sets goes on to a further deck."""
        return (self.evened or self.seconds > 0) and MODES[self.mode].refills


def why_unplayable(rules: Rules) -> Refused | None:
    """What makes no sense in these rules."""
    format_, mode = FORMATS[rules.format], MODES[rules.mode]
    if rules.mode not in format_.modes:
        return Refusal.FORMAT_LACKS_MODE(format=rules.format, mode=rules.mode)
    if rules.evened and not format_.evens:
        return Refusal.FORMAT_CANNOT_EVEN(format=rules.format)
    if format_.partners != (rules.teamwork is not None):
        return Refusal.FORMAT_HAS_NO_PARTNERS(format=rules.format)
    if not rules.seconds:
        goals = format_.goals(rules.mode)
        return None if rules.goal in goals else Refusal.BAD_GOAL(allowed=tuple(sorted(goals)))
    if not mode.refills:
        return Refusal.MODE_HAS_NO_CLOCK(mode=rules.mode, sets=mode.sure_sets)
    if rules.goal:
        return Refusal.GOAL_AND_CLOCK()
    if rules.seconds not in LENGTHS:
        return Refusal.BAD_SECONDS(allowed=LENGTHS)
    return None


def end_of_clock(rules: Rules, starts_at: Millis) -> Millis | None:
    return starts_at + rules.seconds * SECOND if rules.seconds else None


def longest_target(rules: Rules) -> int:
    """The most sets that a racer's own target may be."""
    if rules.is_endless:
        return 2 * rules.seconds or _LONGEST_EVENED
    return FORMATS[rules.format].longest_target(rules.mode, rules.goal)
