"""A pupil's rounds, added up by day and by what makes two rounds comparable."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from typing import Final

from msgspec import Struct

from ...engine.misses import Misses
from ...engine.pace import PaceEstimate, per_set
from ...engine.timing import SECOND, Millis
from ...protocol.progress import RoundKind
from ..record import Summary

WEEKS_COVERED: Final = 53
ROUNDS_COVERED: Final = 3000
"""Of one pupil."""


class Setting(Struct, frozen=True, gc=False):
    """All that moves a pace though the pupil is the same."""

    kind: RoundKind
    alone: bool
    hinted: bool  # For most sets.


class Totals(Struct, gc=False):
    rounds: int = 0
    sets: int = 0
    misses: int = 0
    hints: int = 0
    blanks: int = 0  # Rounds that lasted, and gave no set.
    # These are of the rounds that say something of pace.
    paced: int = 0
    work: int = 0  # In hundredths of a set.
    time: Millis = 0

    @staticmethod
    def of(parts: Iterable["Totals"]) -> "Totals":
        total = Totals()
        for part in parts:
            total.add(part)
        return total

    @property
    def pace(self) -> Millis:
        return per_set(PaceEstimate(self.work, self.time))

    def add(self, other: "Totals") -> None:
        self.rounds += other.rounds
        self.sets += other.sets
        self.misses += other.misses
        self.hints += other.hints
        self.blanks += other.blanks
        self.paced += other.paced
        self.work += other.work
        self.time += other.time


class Diary:
    """Takes rounds one at a time, so that a server can do other work between them."""

    def __init__(self, zone: tzinfo | None) -> None:
        self._zone = zone
        self.days: dict[tuple[date, Setting], Totals] = defaultdict(Totals)
        self.weeks: dict[tuple[date, RoundKind], Totals] = defaultdict(Totals)  # By Monday.
        self.misses = Misses()

    def add_earlier(self, summary: Summary) -> None:
        round_, sample, rules = summary.round, summary.sample, summary.round.rules
        totals = Totals(1, round_.sets, round_.misses, round_.hints)
        if sample:
            totals.blanks = not round_.sets
            if not sample.idle:
                totals.paced, totals.work, totals.time = 1, sample.sets, sample.time
        day = datetime.fromtimestamp(round_.started_at // SECOND, self._zone).date()
        kind = RoundKind(rules.mode, rules.format, rules.hints)
        setting = Setting(kind, round_.racers == 1, 2 * round_.hints > round_.sets)
        self.days[day, setting].add(totals)
        self.weeks[day - timedelta(day.weekday()), kind].add(totals)
        self.misses.add_earlier(rules.mode, summary.missed)
