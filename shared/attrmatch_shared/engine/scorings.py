"""Scorings: what a run is worth. The first racer to reach the highest score wins."""

from functools import lru_cache
from typing import Final

PERCENT: Final = 100
"""What the whole way scores when all go the same distance. It takes one byte on the wire."""

MILLION: Final = 10**6
"""The same when targets differ. No two unequal shares of up to 1,000 sets then score alike."""


@lru_cache(maxsize=1024)
def _shares(sets: int, distance: int, whole: int) -> tuple[int, ...]:
    return tuple(whole * count // distance for count in range(1, sets + 1))


class Scoring:
    """The score is the share of one's own distance covered, so most sets wins an even race."""

    places_on_finishing = False
    """Nobody who finishes later can be ahead, so a place can be given before the race ends."""

    def scores(self, sets: int, distance: int, whole: int, finished: bool) -> tuple[int, ...]:
        """The score after each set, where the whole distance scores `whole`."""
        return _shares(sets, distance, whole)


class _Fastest(Scoring):
    """All finishers have the same score, however many sets it took them, so time decides."""

    places_on_finishing = True

    def scores(self, sets: int, distance: int, whole: int, finished: bool) -> tuple[int, ...]:
        shares = _shares(sets, distance, whole)
        return (*shares[:-1], whole) if finished else shares


MOST_SETS: Final = Scoring()
FASTEST: Final = _Fastest()
SCORINGS: Final = (FASTEST, MOST_SETS)
