"""The game's clock, which runs steadily whatever the wall clock does.

Every stored time is on this clock, so a step would stall a race or expire a room. It therefore
ticks with the machine's uptime, and is only nudged to agree with the store's wall clock, which all
nodes share. When that wall clock steps, the game's clock goes on as it was, and the difference is
saved in the store as the *skew*, for other nodes and the next start. The skew is given up again
while nobody plays.
"""

import asyncio
import logging
import sys
import time
from collections.abc import Callable
from typing import Final

from msgspec import Struct, msgpack

from attrmatch_shared.engine.timing import SECOND, Millis

from ..store.base import Put, Store

log = logging.getLogger(__name__)

KEY: Final = "clock"
_FIELD: Final = "state"
_LARGEST_NUDGE: Final = 2 * SECOND
_SAVE_EVERY: Final = 5 * SECOND


def uptime() -> float:
    """Seconds on a clock that cannot be set, and that counts the time a machine spends asleep.

    `time.monotonic` stops during sleep on Linux and macOS, so waking would look like a step.
    """
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


class _Saved(Struct, frozen=True):
    skew: Millis = 0  # The game's clock minus the wall clock.
    latest: Millis = 0  # A recent reading, which shows a step back made while no node ran.


class Clock:
    def __init__(self) -> None:
        self.skew = 0
        self._offset = int((time.time() - uptime()) * SECOND)
        self._synced_at: Millis | None = None
        self._saved = _Saved()

    def now(self) -> Millis:
        return int(uptime() * SECOND) + self._offset

    def call_at(self, due: Millis, callback: Callable[[], object]) -> asyncio.TimerHandle:
        delay = max(due - self.now(), 1) / SECOND
        return asyncio.get_running_loop().call_later(delay, callback)

    async def sleep_until(self, due: Millis) -> None:
        woken = asyncio.Event()
        timer = self.call_at(due, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()

    async def sync(self, store: Store, *, idle: bool = False) -> None:
        """Agree with the store's clock. With `idle`, nobody is playing, so the skew may shrink."""
        saved = await _load(store)
        asked_at = self.now()
        wall = await self._read_wall_clock(store)
        now, reading = self.now(), wall + saved.skew
        if self._synced_at is None:
            target = reading if reading >= saved.latest else saved.latest + _SAVE_EVERY
            self.skew = target - wall
        elif idle and saved.skew:
            # Leap forward to the wall clock, or stand still until it has caught up.
            target = max(wall, self._synced_at)
            self.skew = target - wall
        elif asked_at - _LARGEST_NUDGE <= reading <= now + _LARGEST_NUDGE:
            # It was read at some point since `asked_at`, so move only as far as that demands.
            target = now + max(0, reading - now) + min(0, reading - asked_at)
            self.skew = saved.skew
        else:
            log.warning(
                "the wall clock stepped by %d s, which play ignores", (reading - now) // SECOND
            )
            target = max(now, saved.latest)
            self.skew = target - wall
        self._offset += target - now
        self._synced_at = target
        self._saved = saved

    async def save(self, store: Store, *, in_use: bool) -> None:
        """Call this after `sync`. A clock that is not in use is saved only if its skew changed."""
        now, saved = self.now(), self._saved
        if self.skew != saved.skew or (in_use and now >= saved.latest + _SAVE_EVERY):
            await store.write([Put(KEY, _FIELD, msgpack.encode(_Saved(self.skew, now)))])

    async def _read_wall_clock(self, store: Store) -> Millis:
        return await store.time()


async def _load(store: Store) -> _Saved:
    (data,) = await store.get([(KEY, _FIELD)])
    return _Saved() if data is None else msgpack.decode(data, type=_Saved)
