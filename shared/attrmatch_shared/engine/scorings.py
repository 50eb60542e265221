"""Scorings: what a run is worth. The first racer to reach the highest score wins."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from typing import Final

from .terms import SeatId

_WHOLE_WAY: Final = 100  # Scores are whole percents, which take one byte each on the wire.


@cache
def _shares(sets: int, distance: int) -> tuple[int, ...]:
    return tuple(_WHOLE_WAY * count // distance for count in range(1, sets + 1))


class Scoring:
    """The score is the share of one's own distance covered, so most sets wins an even race."""

    places_on_finishing = False
    """Nobody who finishes later can be ahead, so a place can be given before the race ends."""

    def scores(self, sets: int, distance: int, finished: bool) -> tuple[int, ...]:
        """The score after each set."""
        return _shares(sets, distance)

    def points(self, places: Mapping[SeatId, int]) -> dict[SeatId, int]:
        """What each place adds to the series score: a point for each rival beaten."""
        order = sorted(places.values())
        return {seat: len(order) - bisect_right(order, place) for seat, place in places.items()}


class _Fastest(Scoring):
    """All finishers have the same score, however many sets it took them, so time decides."""

    places_on_finishing = True

    def scores(self, sets: int, distance: int, finished: bool) -> tuple[int, ...]:
        return (*_shares(sets - 1, distance), _WHOLE_WAY) if finished else _shares(sets, distance)


MOST_SETS: Final = Scoring()
FASTEST: Final = _Fastest()
SCORINGS: Final = (FASTEST, MOST_SETS)
