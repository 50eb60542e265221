"""One table: everyone looks at the same cards, and the first to tap a set takes it."""

from collections.abc import Iterable
from typing import Final

from ..modes import PUZZLE_SETS, Mode
from ..table import Table
from ..terms import SeatId
from ..timing import Millis
from .base import Contest
from .own_table import OwnTable

# Delays closer than this are measuring noise. A wider spread gets this much again for jitter.
_NOISE: Final = 10


class OneTable(OwnTable):
    title = "One table"
    summary = "Everyone shares one table. The first to claim a set takes it, and most sets wins."
    shared = True

    def aim(self, mode: Mode, goal: int) -> str:
        if goal:
            return super().aim(mode, goal)
        if mode == "puzzle":
            return f"These cards hide {PUZZLE_SETS} sets. Whoever finds most wins."
        return "Take sets before the others do. Most sets wins."

    def table_of(self, seat: SeatId) -> int:
        return 0

    def finishes(self, table: Table, sets: int, goal: int) -> bool:
        return sets == goal

    def decides(self, table: Table, finished: bool) -> bool:
        return finished or table.exhausted

    def contest(self, delay: Millis, delays: Iterable[Millis]) -> Contest:
        known = [delay, *delays]
        slowest = max(known)
        if slowest - min(known) < _NOISE:
            return Contest(window=0, pause=0 if slowest < _NOISE else 2 * slowest)
        return Contest(window=slowest + _NOISE, pause=2 * slowest + _NOISE)
