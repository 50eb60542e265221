"""The one scorer: what the runs of a race come to, as places, points and team scores.

It ranks sides. A side is those who share a table and a score, which is one person unless their runs
name the same `side`. The highest score leads, then who reached it first, then fewer misses and
hints. Someone who never saw the race is on no side.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Final, NamedTuple, TypeVar

from .race import Run, combined
from .rules import Rules
from .scorings import MILLION, PERCENT
from .types import PersonId, RaceTiebreak

_LAST: Final = (1, 0, 0, 0)
_TIEBREAKS: Final[tuple[RaceTiebreak | None, ...]] = (None, "sooner", "misses", "hints")
_K = TypeVar("_K")
_R = TypeVar("_R")

SortKey = tuple[float | Fraction, ...]


class Result(NamedTuple):
    place: int
    points: int  # One for each side beaten, for a side that took a set.
    tiebreak: RaceTiebreak | None  # Why it is ahead of the next side, which has the same score.

    @property
    def won(self) -> bool:
        return self.place == 1 and self.points > 0


class TeamResult(NamedTuple):
    points: int
    sides: int

    @property
    def mean(self) -> Fraction:
        """What the team scores, so that its size does not matter."""
        return Fraction(self.points, self.sides)


def results(runs: Collection[Run], rules: Rules) -> dict[PersonId, Result]:
    """As the race stands, or as it ended. Those who were absent have none."""
    sides = sides_of(runs)
    keys = {side: standing(run, scores(run, rules)) for side, run in sides.items()}
    places = ranks(keys)
    order, reasons = list(places.values()), tiebreaks(keys, _TIEBREAKS)
    by_side = {
        side: Result(
            place,
            len(order) - bisect_right(order, place) if sides[side].times else 0,
            reasons.get(side),
        )
        for side, place in places.items()
    }
    return {run.seat: by_side[run.side_id] for run in runs if not run.absent}


def team_results(runs: Collection[Run], rules: Rules) -> dict[int, TeamResult]:
    """A team does not pay for someone who came late or was removed."""
    by_seat, points = results(runs, rules), defaultdict(list)
    for run in sides_of(runs).values():
        if run.terms.team is not None and not (run.terms.start or run.removed):
            points[run.terms.team].append(by_seat[run.seat].points)
    return {team: TeamResult(sum(each), len(each)) for team, each in sorted(points.items())}


def sides_of(runs: Iterable[Run]) -> dict[PersonId, Run]:
    """Each side that was there, as one run."""
    sides = defaultdict(list)
    for run in runs:
        if not run.absent:
            sides[run.side_id].append(run)
    return {side: combined(each) for side, each in sides.items()}


def scores(run: Run, rules: Rules) -> tuple[int, ...]:
    """The run's score after each of its sets."""
    distance, whole = run.terms.distance(rules), MILLION if rules.evened else PERCENT
    return rules.scoring.scores(len(run.times), distance, whole, run.status == "finished")


def standing(run: Run, its_scores: tuple[int, ...]) -> tuple[int, int, int, int]:
    """A sort key: the lower is ahead."""
    if run.removed or run.absent:
        return _LAST
    if not run.times:
        return (0, 0, run.misses, run.hints)
    score = its_scores[-1]
    if run.pauses:  # Behind all who finished without one, or who have scored if it did not finish.
        score = score - 1 if run.status == "finished" else 0
    return (-score, run.times[-1], run.misses, run.hints)


def progress(run: Run, rules: Rules) -> int:
    """The way to this racer's finish line, in thousandths. Against the clock it can pass 1000."""
    if run.status == "finished" and not rules.seconds:
        return 1000
    return 1000 * len(run.times) // run.terms.distance(rules)


def ranks(keys: Mapping[_K, SortKey]) -> dict[_K, int]:
    """Each one's place, in order. The lowest key is first, and those who are level share one."""
    order = sorted(keys.values())
    return {each: bisect_left(order, keys[each]) + 1 for each in sorted(keys, key=keys.__getitem__)}


def tiebreaks(keys: Mapping[_K, SortKey], reasons: Sequence[_R]) -> dict[_K, _R]:
    """Why each is ahead of the next place: the reason for the first part in which keys differ."""
    why = {
        ahead: next(reason for reason, a, b in zip(reasons, ahead, behind, strict=True) if a != b)
        for ahead, behind in pairwise(sorted(set(keys.values())))
    }
    return {each: why[key] for each, key in keys.items() if key in why}
