"""Finish rules: when a racer has finished, and what that means for the others."""

from typing import Final

from .timing import MIN_GRACE, Millis


class FinishRule:
    """Each racer plays to their own finish line, and the winner's time limits the rest."""

    def has_finished(self, sets: int, target: int, cleared: bool) -> bool:
        """Asked after each set. `cleared` says that the racer's own table has no set left."""
        return cleared or sets == target

    def ends_race(self, finished: bool) -> bool:
        """Whether the set just taken ends the race for everyone."""
        return False

    def time_limit(self, winning_time: Millis) -> Millis | None:
        """How long the race may last, now that it has a winner, if that makes a difference."""
        return winning_time + max(winning_time, MIN_GRACE)


class _FirstAcross(FinishRule):
    """The race is over as soon as anyone finishes."""

    def ends_race(self, finished: bool) -> bool:
        return finished


class _AgainstClock(FinishRule):
    """Everyone plays to the last second, and a target is no reason to stop."""

    def has_finished(self, sets: int, target: int, cleared: bool) -> bool:
        return cleared

    def time_limit(self, winning_time: Millis) -> None:
        return None


AGAINST_CLOCK: Final = _AgainstClock()
EACH_FINISHES: Final = FinishRule()
FIRST_ACROSS: Final = _FirstAcross()
FINISH_RULES: Final = (EACH_FINISHES, FIRST_ACROSS)  # Those that end a race with no clock.
