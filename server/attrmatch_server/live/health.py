"""Whether the store is reachable, and which nodes are alive."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from typing import Final

from ..store.base import Store, StoreError
from .clock import Clock

log = logging.getLogger(__name__)

_PULSE_EVERY: Final = 1.0
_RETRY_EVERY: Final = 0.25
# After an outage every node looks dead. Give the others this long to say that they are not.
_ROLL_CALL: Final = 3.0


class Health:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.node = secrets.token_hex(4)
        self.ok = True
        self.on_change: Callable[[], None] = lambda: None
        self.on_roll_call: Callable[[], None] = lambda: None
        self.nodes: frozenset[str] | None = None  # None while nobody can be sure.
        self._store = store
        self._clock = clock
        self._failing: set[object] = set()
        self._steady_since = self._pulsed_at = time.monotonic()

    def failed(self, who: object, error: StoreError) -> None:
        """The store counts as down until everyone who failed has succeeded again."""
        self._failing.add(who)
        if self.ok:
            log.error("the store is unavailable, so play is paused: %s", error)
            self.ok = False
            self.on_change()

    def succeeded(self, who: object) -> None:
        self._failing.discard(who)
        if not self.ok and not self._failing:
            log.warning("the store is back")
            self.ok = True
            self.on_change()

    async def pulse(self) -> None:
        asked_at = self._clock.now()
        pulse = await self._store.pulse(self.node)
        if pulse.clock is not None:
            self._clock.set_by(pulse.clock, asked_at)
        now = time.monotonic()
        if now - self._pulsed_at > _ROLL_CALL:
            self._steady_since = now
        self._pulsed_at = now
        sure = not self._store.shared or now - self._steady_since >= _ROLL_CALL
        known, self.nodes = self.nodes, pulse.nodes if sure else None
        if sure and (known is None or known - pulse.nodes):
            self.on_roll_call()

    async def keep_pulsing(self) -> None:
        while True:
            await asyncio.sleep(_PULSE_EVERY if self.ok else _RETRY_EVERY)
            try:
                await self.pulse()
            except StoreError as error:
                self.failed(self, error)
            else:
                self.succeeded(self)
