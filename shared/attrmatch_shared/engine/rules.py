"""How a race is played: the rules for everyone, and the terms for each racer."""

from typing import Final

from .finishes import FinishRule
from .formats import FORMATS, FormatName
from .modes import MODES, PUZZLE_SETS, Mode
from .scorings import Scoring
from .stored import Stored
from .timing import Millis


class Rules(Stored, frozen=True):
    """What a race is played by."""

    mode: Mode
    format: FormatName
    goal: int
    """The finish line in sets; 0 is the whole deal."""
    hints: bool
    seconds: int = 0
    """Against the clock: most sets in this many seconds. `goal` is then 0."""
    evened: bool = False
    """Each racer has a target of their own."""

    @property
    def finish(self) -> FinishRule:
        return FORMATS[self.format].finish

    @property
    def scoring(self) -> Scoring:
        return FORMATS[self.format].scoring


class Terms(Stored, frozen=True):
    """How one racer's race differs from the rules. Cards and judging are the same for all."""

    target: int | None = None  # This racer's finish line, in sets.
    team: int | None = None
    hints: bool | None = None
    start: Millis = 0  # How long after the race's start this racer may begin.
    pace: Millis | None = None  # What a matched bot takes over a set, on average.

    def distance(self, rules: Rules) -> int:
        """The sets that make the whole way. A whole deal can run out of sets a few short of it."""
        if sets := self.target or rules.goal:
            return sets
        return PUZZLE_SETS if rules.mode == "puzzle" else MODES[rules.mode].deck_size // 3

    def allows_hints(self, rules: Rules) -> bool:
        return rules.hints if self.hints is None else self.hints

    def are_playable(self, rules: Rules) -> bool:
        longest = FORMATS[rules.format].longest_target(rules.mode, rules.goal)
        return self.start >= 0 and (self.target is None or 1 <= self.target <= longest)

    @property
    def is_handicap(self) -> bool:
        """Whether the run's time cannot be compared with others under the same rules."""
        return self.target is not None or self.start > 0


USUAL_TERMS: Final = Terms()
