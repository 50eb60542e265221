"""Balancing teams. A team scores the mean of its racers' points, which go by place, so teams are
level when their racers' mean rank by pace is, whatever their sizes.
"""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from statistics import median
from typing import Final

from ...engine.partners import MAX_PARTNERS
from ...engine.timing import Millis
from ...engine.types import PersonId

MAX_TEAMS: Final = 10
_USUAL_TABLE: Final = 4


def tables_for(people: int, so_far: int) -> int:
    """Tables of about four. A match under way keeps those that it has, until they are full."""
    usual = so_far or (people + _USUAL_TABLE // 2) // _USUAL_TABLE
    return min(max(usual, ceil(people / MAX_PARTNERS), 2), MAX_TEAMS)


def balanced(
    count: int, times: Mapping[PersonId, Millis | None], fixed: Mapping[PersonId, int]
) -> dict[PersonId, int]:
    """A team, from 1, for each racer who has no `fixed` one. `times` are a set's, where known."""
    usual = median([time for time in times.values() if time] or [0])
    order = sorted(times, key=lambda seat: times[seat] or usual)
    ranks = {seat: 2 * rank - (len(order) - 1) for rank, seat in enumerate(order)}  # They sum to 0.
    free = [seat for seat in order if seat not in fixed]

    teams = range(1, count + 1)
    sizes = Counter(fixed[seat] for seat in order if seat in fixed)
    sums = {team: sum(ranks[seat] for seat in order if fixed.get(seat) == team) for team in teams}
    vacancies: Counter[int] = Counter()
    for _ in free:
        vacancies[min(teams, key=lambda team: sizes[team] + vacancies[team])] += 1

    # The fastest and the slowest go first, while there are still others to offset them.
    chosen = {}
    for seat in sorted(free, key=lambda seat: -abs(ranks[seat])):
        _, _, team = min(
            (abs(sums[team] + ranks[seat]) - abs(sums[team]), -vacant, team)
            for team, vacant in vacancies.items()
            if vacant
        )
        chosen[seat] = team
        sums[team] += ranks[seat]
        vacancies[team] -= 1
    return chosen
