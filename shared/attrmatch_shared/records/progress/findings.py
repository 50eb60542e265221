"""What a pupil's rounds show. Each finding needs enough evidence, or nothing is said.

`python -m bench.progress` measures how often they are found, and falsely found.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from math import exp, log, sqrt
from statistics import fmean, median
from typing import Final, NamedTuple, TypeAlias, get_args

from ...engine.cards import Feature
from ...engine.formats import FORMATS
from ...engine.timing import Millis
from ...protocol.progress import Concern, PaceTrend
from .diary import Diary, Setting, Totals

LATELY: Final = timedelta(weeks=4)
_TREND_OVER: Final = timedelta(weeks=20)

# How a pace's logarithm varies by luck: from set to set, round to round and day to day.
_SET_VARIANCE: Final = 0.65**2
_ROUND_VARIANCE: Final = 0.2**2
_DAY_VARIANCE: Final = 0.15**2
_ASSUMED_FOR: Final = 6  # Days. After as many, the pupil's own scatter counts for more.

_FEWEST_DAYS: Final = 4
_SHORTEST_SPAN: Final = 14  # Days.
_LEAST_CHANGE: Final = log(1.1)
_SURE: Final = 2.3  # Standard errors.

_FEWEST_ROUNDS: Final = 4
_FEWEST_MISSES: Final = 20
_FEWEST_CLASSMATES: Final = 5
_BEHIND: Final = log(2)

_Days: TypeAlias = Mapping[tuple[date, Setting], Totals]


class Findings(NamedTuple):
    concerns: tuple[Concern, ...]
    trend: PaceTrend | None
    weakness: Feature | None


class Classmates:
    """What each pupil is compared with: the class's paces in the weeks up to its latest round."""

    def __init__(self, latest: date) -> None:
        self.latest = latest
        self._paces: dict[Setting, list[Millis]] = defaultdict(list)

    def add(self, diary: Diary) -> None:
        for setting, totals in _by_setting(_days(diary, self.latest - LATELY)).items():
            self._paces[setting].append(totals.pace)

    def usual(self, setting: Setting) -> float | None:
        paces = self._paces[setting]
        return median(paces) if len(paces) >= _FEWEST_CLASSMATES else None


def findings_of(diary: Diary, classmates: Classmates) -> Findings:
    recent = _days(diary, classmates.latest - LATELY)
    lately = Totals.of(recent.values())
    trend = _trend(_days(diary, classmates.latest - _TREND_OVER))
    weakness = diary.misses.weakness()
    is_enough = lately.rounds >= _FEWEST_ROUNDS
    is_stuck = lately.blanks >= _FEWEST_ROUNDS and 3 * lately.blanks >= 2 * lately.rounds
    holds = {
        "stuck": is_stuck,
        "guessing": is_enough and lately.misses >= max(_FEWEST_MISSES, 2 * lately.sets),
        "behind": not is_stuck and _is_behind(recent, classmates),
        "slower": trend and trend.after > trend.before,
        "weakness": weakness,
    }
    return Findings(tuple(each for each in get_args(Concern) if holds[each]), trend, weakness)


def _days(diary: Diary, after: date) -> _Days:
    """On a shared table, what a pupil finds depends on who else is there."""
    return {
        (day, setting): totals
        for (day, setting), totals in diary.days.items()
        if day > after and not FORMATS[setting.kind.format].shared
    }


def _by_setting(days: _Days) -> dict[Setting, Totals]:
    added: dict[Setting, Totals] = defaultdict(Totals)
    for (_, setting), totals in days.items():
        if totals.paced:
            added[setting].add(totals)
    return added


class _Point(NamedTuple):
    day: float
    pace: float  # Its logarithm, so that a change is a ratio, and the same in every mode.
    weight: float  # One over its variance.


def _lines(days: _Days) -> dict[Setting, dict[date, _Point]]:
    lines: dict[Setting, dict[date, _Point]] = defaultdict(dict)
    for (day, setting), totals in days.items():
        if totals.paced:
            variance = _ROUND_VARIANCE / totals.paced + _SET_VARIANCE / max(totals.work / 100, 1)
            lines[setting][day] = _Point(day.toordinal(), log(totals.pace), 1 / variance)
    return lines


def _daily(lines: Iterable[dict[date, _Point]]) -> list[_Point]:
    """One point a day, since the rounds of a good or a bad day are all one witness."""
    by_day = defaultdict(list)
    for line in lines:
        for day, point in line.items():
            by_day[day].append(point)
    middles = map(_middle, by_day.values())
    return [each._replace(weight=1 / (1 / each.weight + _DAY_VARIANCE)) for each in middles]


def _is_behind(days: _Days, classmates: Classmates) -> bool:
    """Over twice as slow as the middle of the class, by more than a standard error."""
    gaps = _daily(
        _measured_from(line, _Point(0, log(usual), 0))
        for setting, line in _lines(days).items()
        if (usual := classmates.usual(setting))
    )
    if len(gaps) < 2:
        return False
    gap = _middle(gaps)
    return gap.pace - 1 / sqrt(gap.weight) > _BEHIND


def _trend(days: _Days) -> PaceTrend | None:
    """Weighted least squares, with one slope for all settings and a level for each."""
    lines = {setting: line for setting, line in _lines(days).items() if len(line) > 1}
    middles = {setting: _middle(line.values()) for setting, line in lines.items()}
    centered = {setting: _measured_from(line, middles[setting]) for setting, line in lines.items()}
    points = _daily(centered.values())
    if len(points) < _FEWEST_DAYS:
        return None
    spread = _spread(points)
    slope = sum(each.weight * each.day * each.pace for each in points) / spread
    scatter = sum(each.weight * (each.pace - slope * each.day) ** 2 for each in points)
    noise = (scatter + _ASSUMED_FOR) / (len(points) - 3 + _ASSUMED_FOR)

    setting = max(centered, key=lambda each: _spread(centered[each].values()))
    played = [each.day for each in centered[setting].values()]
    first, last = min(played), max(played)
    is_large = last - first >= _SHORTEST_SPAN and abs(slope) * (last - first) >= _LEAST_CHANGE
    if not is_large or abs(slope) < _SURE * sqrt(noise / spread):
        return None
    before, after = (round(exp(middles[setting].pace + slope * day)) for day in (first, last))
    return PaceTrend(setting.kind, before, after)


def _middle(points: Iterable[_Point]) -> _Point:
    days, paces, weights = zip(*points, strict=True)
    return _Point(fmean(days, weights), fmean(paces, weights), sum(weights))


def _measured_from(line: dict[date, _Point], origin: _Point) -> dict[date, _Point]:
    return {
        day: _Point(each.day - origin.day, each.pace - origin.pace, each.weight)
        for day, each in line.items()
    }


def _spread(centered: Iterable[_Point]) -> float:
    return sum(each.weight * each.day**2 for each in centered)
