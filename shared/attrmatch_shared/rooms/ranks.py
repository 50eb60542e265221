"""Places in a table, shared by those who are level."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import TypeVar

_K = TypeVar("_K")


def ranks(keys: Mapping[_K, tuple[float, ...]]) -> dict[_K, int]:
    """Each one's place, in order. The lowest key is first."""
    order = sorted(keys.values())
    return {each: bisect_left(order, keys[each]) + 1 for each in sorted(keys, key=keys.__getitem__)}
