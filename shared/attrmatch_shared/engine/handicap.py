"""Evening a race out: a target for each racer, such that each is as likely to win."""

from collections.abc import Mapping
from math import inf, log, sqrt
from statistics import median_high, median_low
from typing import Final

from .formats import FORMATS
from .modes import MODES
from .pace import UNFINISHED, PaceEstimate, beginner, per_set, time_spent, work
from .race import Race, called_off
from .rules import Rules, longest_target
from .timing import SECOND, Millis
from .types import PersonId

# A few long looks pull the mean up, so a racer usually needs this much less than the mean time.
_SKEW: Final = 0.14  # In sets.
_STRETCH_COST: Final = 0.3  # Of leaving the chosen finish line, against that of a poor fit.
_FITTED: Final = 8  # In a crowd, the fit is judged on this many paces from across its range.
_LOPSIDED: Final = 1.75


def targets(
    rules: Rules, paces: Mapping[PersonId, PaceEstimate | None], by_hand: Mapping[PersonId, int]
) -> dict[PersonId, int]:
    """Each racer's target. One that was set by hand stands, and moves nobody else's."""
    known = {seat: per_set(pace) for seat, pace in paces.items() if pace is not None}
    middle = median_high(known.values()) if known else per_set(beginner(rules.mode))
    times = sorted({middle, *known.values()})
    fitted = [times[(len(times) - 1) * n // (_FITTED - 1)] for n in range(_FITTED)]
    lead = _lead_target(rules, sorted(set(fitted)))
    fair = {time: _fit(rules, lead, times[0], time)[0] for time in times}
    return {seat: by_hand.get(seat) or fair[known.get(seat, middle)] for seat in paces}


def _lead_target(rules: Rules, times: list[Millis]) -> int:
    """The fastest racer's. Targets are whole numbers, so it may shift to keep the ratios fair."""
    longest = longest_target(rules)
    if rules.seconds:
        usual = min(max(round(_sets_in_time(rules, times[0])), 1), longest)
    else:
        usual = rules.goal or MODES[rules.mode].sure_sets

    def stretch(lead: int) -> float:
        return _STRETCH_COST * abs(log(lead / usual))

    best = (inf, usual)
    for lead in sorted(
        range(max(usual * 2 // 3, 1), min(2 * usual + 20, longest) + 1), key=stretch
    ):
        if stretch(lead) > best[0]:
            break
        misfit = max(_fit(rules, lead, times[0], time)[1] for time in times)
        best = min(best, (misfit + stretch(lead), lead))
    return best[1]


def _fit(rules: Rules, lead: int, fastest: Millis, time: Millis) -> tuple[int, float]:
    """The target for this pace, and how far from fair it is, in proportion to the luck in it."""
    if rules.seconds:
        ideal = lead * _sets_in_time(rules, time) / _sets_in_time(rules, fastest)
        misfits = {n: abs(log(n / ideal)) for n in (max(int(ideal), 1), int(ideal) + 1)}
    else:
        ideal = (work(rules, lead) - _SKEW) * fastest / time
        # A Puzzle's first sets are less work than average ones, so its target may be further up.
        near = range(max(int(ideal), 1), min(int(ideal) + 3, lead) + 1)
        misfits = {n: abs(log((work(rules, n) - _SKEW) / ideal)) for n in near}
    target = min(misfits, key=misfits.__getitem__)
    return target, misfits[target] / sqrt(1 / target + 1 / lead)


def _sets_in_time(rules: Rules, time: Millis) -> float:
    return max(rules.seconds * SECOND / time - UNFINISHED, UNFINISHED)


def is_lopsided(race: Race) -> bool:
    """Whether a race is over, was far from close, and could be evened out."""
    rules, runs = race.config.rules, race.runs.values()
    if race.starts_at is None or race.ended_at is None or called_off(runs):
        return False
    if rules.evened or not FORMATS[rules.format].evens:
        return False
    if not any(run.status == "finished" or len(run.times) > 2 for run in runs):
        return False  # It was stopped too soon to tell.
    fastest, *others = sorted(
        time_spent(run, race.starts_at, race.ended_at) / (len(run.times) or UNFINISHED)
        for run in runs
        if run.times or (run.status == "racing" and not run.absent)
    )
    return bool(others) and median_low(others) > _LOPSIDED * fastest
