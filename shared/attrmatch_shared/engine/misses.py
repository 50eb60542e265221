"""Which features a player's misses fail on, and whether one of them is a weakness."""

from collections import Counter
from collections.abc import Iterable
from math import log
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct

from .cards import FEATURES, Feature, spoilers
from .modes import MODES, Mode
from .race import Move

_REPEATED: Final = 1 << len(FEATURES)
_FEWEST: Final = 6
_LATEST: Final = 30
_SURPRISE: Final = log(100)
_CLEARLY: Final = 0.2  # Of the way from what chance would give to every miss.

_Miss: TypeAlias = tuple[int, int]  # How many features the cards had, and the miss's byte.


class FeatureMisses(Struct, frozen=True, gc=False):
    """How many misses failed on one feature. A miss can fail on several."""

    feature: Feature
    misses: int
    of: int
    """All the misses on cards that have this feature. Starter's have no fill."""


def missed_in(moves: Iterable[Move]) -> bytes:
    """A byte for each miss: its `spoilers`, and a bit for cards that were tried before."""
    missed, tried = bytearray(), set()
    for move in moves:
        if move.kind == "miss":
            cards = frozenset(move.cards)
            missed.append(spoilers(move.cards) | _REPEATED * (cards in tried))
            tried.add(cards)
    return bytes(missed)


class Misses:
    """A player's misses, added up a round at a time from the newest."""

    def __init__(self) -> None:
        self._all: Counter[_Miss] = Counter()
        self._latest: list[_Miss] = []

    def add_earlier(self, mode: Mode, missed: bytes) -> None:
        features = MODES[mode].features
        for miss in set(missed):
            self._all[features, miss] += missed.count(miss)
        if len(self._latest) < _LATEST:
            self._latest += [(features, miss) for miss in missed if _is_telling(features, miss)]

    def by_feature(self) -> tuple[FeatureMisses, ...]:
        """Without the features that no miss could have failed on."""
        found = []
        for index, feature in enumerate(FEATURES):
            counts = [(miss, n) for (features, miss), n in self._all.items() if index < features]
            if counts:
                failed = sum(n for miss, n in counts if miss >> index & 1)
                found.append(FeatureMisses(feature, failed, sum(n for _, n in counts)))
        return tuple(found)

    def weakness(self) -> Feature | None:
        """The feature behind clearly more misses than chance would give, unless that has ended."""
        latest, suspects = Counter(self._latest), {}
        for index, feature in enumerate(FEATURES):
            ever, lately = _evidence(self._all, index), _evidence(latest, index)
            is_clear = ever.excess >= _CLEARLY and (lately.excess >= _CLEARLY or not lately.misses)
            if ever.misses >= _FEWEST and is_clear and ever.surprise >= _SURPRISE:
                suspects[feature] = ever.surprise
        return max(suspects, key=suspects.__getitem__, default=None)


class _Evidence(NamedTuple):
    misses: int
    failed: int  # On the feature.
    expected: float

    @property
    def excess(self) -> float:
        return (self.failed - self.expected) / (self.misses - self.expected) if self.misses else 0

    @property
    def surprise(self) -> float:
        """By Chernoff's bound, luck gives such an excess under once in e to this power."""
        parts = (
            (self.failed, self.expected),
            (self.misses - self.failed, self.misses - self.expected),
        )
        return sum(seen * log(seen / expected) for seen, expected in parts if seen)


def _evidence(counts: Counter[_Miss], index: int) -> _Evidence:
    """By chance, a miss that fails on 2 features of 3 fails on this one 2 times in 3."""
    misses, failed, expected = 0, 0, 0.0
    for (features, miss), n in counts.items():
        if index < features and _is_telling(features, miss):
            misses += n
            failed += n * (miss >> index & 1)
            expected += n * miss.bit_count() / features
    return _Evidence(misses, failed, expected)


def _is_telling(features: int, miss: int) -> bool:
    """The same cards again say nothing new, and a failure on every feature singles none out."""
    return not miss & _REPEATED and 0 < miss.bit_count() < features
