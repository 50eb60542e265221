"""How one racer's race differs from the rules. Cards and judging are the same for all."""

from typing import Final

from .modes import MODES, PUZZLE_SETS
from .rules import Rules, longest_target
from .stored import Stored
from .timing import SECOND, Millis

_EXPERTS_SECONDS: Final = 4  # A set. Against the clock, progress is measured by this pace.


class Terms(Stored, frozen=True):
    """How one racer's race differs from the rules."""

    target: int | None = None
    """This racer's finish line in sets, in an evened race. Rank goes by the share of it."""
    team: int | None = None
    hints: bool | None = None
    """Whether this racer has hints, whatever the rules say."""
    start: Millis = 0
    """How long after the race's start this racer may begin. Times still count from the race's."""
    pace: Millis | None = None
    """What a matched bot takes over a set, on average."""

    def distance(self, rules: Rules) -> int:
        """The sets that make the whole way. A whole deal can run out of sets a few short of it."""
        if sets := self.target or rules.goal or rules.seconds // _EXPERTS_SECONDS:
            return sets
        return PUZZLE_SETS if rules.mode == "puzzle" else MODES[rules.mode].deck_size // 3

    def allows_hints(self, rules: Rules) -> bool:
        return rules.hints if self.hints is None else self.hints

    def are_playable(self, rules: Rules) -> bool:
        return (
            self.start >= 0
            and (not rules.seconds or self.start < rules.seconds * SECOND)
            and (self.target is None or 1 <= self.target <= longest_target(rules))
            and (self.pace is None or self.pace > 0)
        )

    @property
    def is_handicap(self) -> bool:
        """Whether the run's time cannot be compared with others under the same rules."""
        return self.target is not None or self.start > 0


USUAL_TERMS: Final = Terms()
