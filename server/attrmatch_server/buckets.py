"""Token buckets, for every limit that is a rate."""

import time
from typing import Final

_WINDOW: Final = 600.0
_PRUNE_EVERY: Final = 60.0


class Bucket:
    __slots__ = ("_filled_at", "_level", "_rate", "size")

    def __init__(self, size: float, per_second: float) -> None:
        self.size = self._level = size
        self._rate = per_second
        self._filled_at = time.monotonic()

    def spend(self, amount: float = 1) -> float:
        """Spend, even into debt, and return what is left."""
        now = time.monotonic()
        level = self._level + (now - self._filled_at) * self._rate
        self._level = (level if level < self.size else self.size) - amount
        self._filled_at = now
        return self._level

    def take(self) -> bool:
        """Spend one if there is one."""
        return self.spend(0) >= 1 and self.spend() >= 0


class Allowance:
    """So many of something for each address in a window of time, by default ten minutes."""

    def __init__(self, size: int, seconds: float = _WINDOW) -> None:
        self._size = size
        self._seconds = seconds
        self._buckets: dict[str, Bucket] = {}
        self._pruned_at = time.monotonic()

    def take(self, address: str) -> bool:
        if time.monotonic() - self._pruned_at > _PRUNE_EVERY:
            self._forget_idle()
        if address not in self._buckets:
            self._buckets[address] = Bucket(self._size, self._size / self._seconds)
        return self._buckets[address].take()

    def book(self, address: str, longest: float) -> float | None:
        """Take one that a spent address has yet to get. Returns the wait, unless too long."""
        bucket = self._buckets.get(address) or Bucket(1, 1)
        if (wait := (1 - bucket.spend(0)) * self._seconds / self._size) > longest:
            return None
        bucket.spend()
        return wait

    def is_spent(self, address: str) -> bool:
        return address in self._buckets and self._buckets[address].spend(0) < 1

    def _forget_idle(self) -> None:
        self._pruned_at = time.monotonic()
        buckets = self._buckets.items()
        self._buckets = {address: each for address, each in buckets if each.spend(0) < each.size}
