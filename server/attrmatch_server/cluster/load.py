"""How loaded this node is, and what it sheds so that races under way stay quick.

Two signs are sampled. The share of time that the event loop computes warns before a queue forms.
The lateness of a timer also covers a loop that is short of CPU, as in a container with a limit.
Either is scaled so that 1 means full, and the greater is smoothed over about a second.
"""

import asyncio
import sys
import time
from typing import Final

from prometheus_client import Counter

_SAMPLE_EVERY: Final = 0.1
_SMOOTHING: Final = 0.1
_FULL_SHARE: Final = 0.8
_FULL_LATENESS: Final = 0.025
# Windows fires timers on a coarse tick, so there an idle loop is late too.
_ON_TIME: Final = _SAMPLE_EVERY + (0.016 if sys.platform == "win32" else 0)
_LARGEST_SAMPLE: Final = 1.5  # So that one long pause does not count as lasting load.
_SHED_PRESENCE_FROM: Final = 0.95


class LoadMeter:
    def __init__(self, shed: Counter) -> None:
        self.level = 0.0
        self._shed_presence = shed.labels("presence")
        self._shed_rooms = shed.labels("room")

    def admits_presence(self) -> bool:
        """Picks and reactions go first: they are not stored, and decide nothing."""
        if self.level < _SHED_PRESENCE_FROM:
            return True
        self._shed_presence.inc()
        return False

    def admits_room(self) -> bool:
        if self.level < 1:
            return True
        self._shed_rooms.inc()
        return False

    async def run(self) -> None:
        while True:
            started, cpu = time.monotonic(), time.thread_time()
            await asyncio.sleep(_SAMPLE_EVERY)
            elapsed = time.monotonic() - started
            share = (time.thread_time() - cpu) / elapsed
            sample = max(share / _FULL_SHARE, (elapsed - _ON_TIME) / _FULL_LATENESS)
            self.level += _SMOOTHING * (min(sample, _LARGEST_SAMPLE) - self.level)
