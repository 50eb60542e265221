"""Who is ahead."""

from bisect import bisect_left
from collections.abc import Collection

from .modes import MODES, PUZZLE_SETS
from .race import Run
from .rules import Rules
from .terms import SeatId


def standing(run: Run) -> tuple[int, int, int, int, int]:
    """Sorts finishers by time, then the rest by sets and who got there first."""
    reached_at = run.times[-1] if run.times else 0
    if run.status == "finished":
        return (0, 0, reached_at, run.misses, run.hints)
    return (1, -len(run.times), reached_at, run.misses, run.hints)


def places(runs: Collection[Run]) -> dict[SeatId, int]:
    """Each racer's place. Those level on everything share one."""
    order = sorted(map(standing, runs))
    return {run.seat: bisect_left(order, standing(run)) + 1 for run in runs}


def progress(run: Run, rules: Rules) -> int:
    """The way to the finish line in thousandths. On a whole deal, the share of it cleared."""
    if run.status == "finished":
        return 1000
    whole_deal = PUZZLE_SETS if rules.mode == "puzzle" else MODES[rules.mode].deck_size // 3
    return 1000 * len(run.times) // (rules.goal or whole_deal)
