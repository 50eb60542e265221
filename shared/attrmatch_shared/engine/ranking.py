"""Who is ahead: the highest score, then who reached it first, then fewer misses and hints."""

from bisect import bisect_left
from collections.abc import Collection

from .race import Run
from .rules import Rules
from .terms import SeatId


def scores(run: Run, rules: Rules) -> tuple[int, ...]:
    """The run's score after each of its sets."""
    return rules.scoring.scores(len(run.times), run.terms.distance(rules), run.status == "finished")


def sort_key(run: Run, rules: Rules) -> tuple[int, int, int, int]:
    """The lower is ahead."""
    if not run.times:
        return (0, 0, run.misses, run.hints)
    return (-scores(run, rules)[-1], run.times[-1], run.misses, run.hints)


def standing(run: Run) -> tuple[int, int, int, int, int]:
    """Sorts finishers by time, then the rest by sets and who got there first."""
    reached_at = run.times[-1] if run.times else 0
    if run.status == "finished":
        return (0, 0, reached_at, run.misses, run.hints)
    return (1, -len(run.times), reached_at, run.misses, run.hints)


def places(runs: Collection[Run], rules: Rules) -> dict[SeatId, int]:
    """Each racer's place. Those level on everything share one."""
    keys = {run.seat: sort_key(run, rules) for run in runs}
    order = sorted(keys.values())
    return {seat: bisect_left(order, key) + 1 for seat, key in keys.items()}


def progress(run: Run, rules: Rules) -> int:
    """The way to this racer's finish line, in thousandths."""
    if run.status == "finished":
        return 1000
    return 1000 * len(run.times) // run.terms.distance(rules)
