"""Who is ahead: the highest score, then who reached it first, then fewer misses and hints."""

from bisect import bisect_left
from collections.abc import Collection
from typing import Final

from .race import Run
from .rules import Rules
from .scorings import MILLION, PERCENT
from .terms import SeatId

_LAST: Final = (1, 0, 0, 0)


def scores(run: Run, rules: Rules) -> tuple[int, ...]:
    """The run's score after each of its sets."""
    distance, whole = run.terms.distance(rules), MILLION if rules.evened else PERCENT
    return rules.scoring.scores(len(run.times), distance, whole, run.status == "finished")


def standing(run: Run, rules: Rules) -> tuple[int, int, int, int]:
    """A sort key: the lower is ahead."""
    return standing_with(run, scores(run, rules))


def standing_with(run: Run, its_scores: tuple[int, ...]) -> tuple[int, int, int, int]:
    if run.removed:
        return _LAST
    if not run.times:
        return (0, 0, run.misses, run.hints)
    return (-its_scores[-1], run.times[-1], run.misses, run.hints)


def places(runs: Collection[Run], rules: Rules) -> dict[SeatId, int]:
    """Each racer's place. Those level on everything share one."""
    keys = {run.seat: standing(run, rules) for run in runs}
    order = sorted(keys.values())
    return {seat: bisect_left(order, key) + 1 for seat, key in keys.items()}


def progress(run: Run, rules: Rules) -> int:
    """The way to this racer's finish line, in thousandths. Against the clock it can pass 1000."""
    if run.status == "finished" and not rules.seconds:
        return 1000
    return 1000 * len(run.times) // run.terms.distance(rules)
