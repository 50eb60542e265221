"""Saying that this node is alive, learning which others are, and keeping the clock in step."""

import asyncio
import math
import secrets
from collections.abc import Callable
from typing import Final

from ..store.base import Store, StoreError
from .clock import Clock, uptime
from .health import StoreHealth

_BEAT_EVERY: Final = 1.0
_RETRY_EVERY: Final = 0.25
# After an outage or a step of the store's clock, every node looks dead. The others get this long
# to say that they are not.
_SETTLE: Final = 3.0
_IDLE_AFTER: Final = 600.0


class Heartbeat:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        health: StoreHealth,
        has_clients: Callable[[], bool],
        on_node_lost: Callable[[], None],
    ) -> None:
        self.node = secrets.token_hex(4)
        self.nodes: frozenset[str] | None = None  # The live ones. None while that is unsure.
        self._store = store
        self._clock = clock
        self._health = health
        self._has_clients = has_clients
        self._on_node_lost = on_node_lost
        self._began_at = self._beat_at = -math.inf  # The last beat tried, and the last made.
        self._steady_since = self._used_at = uptime()
        self._failure: str | None = None
        self._one_at_a_time = asyncio.Lock()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_EVERY if self._health.ok else _RETRY_EVERY)
            await self.try_beat()

    async def try_beat(self) -> None:
        try:
            await self.beat()
        except StoreError as error:
            self._health.failed(self, error)
        else:
            self._health.succeeded(self)

    async def beat(self) -> None:
        """Wait for a beat that begins after this call. All who ask together share one."""
        asked_at = uptime()
        async with self._one_at_a_time:
            if self._began_at <= asked_at:
                self._began_at, self._failure = uptime(), None
                try:
                    await self._beat()
                except StoreError as error:
                    self._failure = str(error)
            if self._failure is not None:
                raise StoreError(self._failure)

    async def _beat(self) -> None:
        if self._has_clients():
            self._used_at = uptime()
        skew, idle = self._clock.skew, uptime() - self._used_at >= _IDLE_AFTER
        # The clock goes first, since it only reads, and so keeps time on a store that is full.
        await self._clock.sync(self._store, idle=idle)
        if self._clock.skew != skew and not idle:
            self._steady_since = uptime()
        nodes = await self._store.heartbeat(self.node)
        if len(nodes) > 1:  # Another node may have clients, so the skew must stay.
            self._used_at = uptime()
        await self._clock.save(self._store, in_use=self._has_clients())
        self._note_members(nodes)

    def _note_members(self, nodes: frozenset[str]) -> None:
        now = uptime()
        if now - self._beat_at > _SETTLE:
            self._steady_since = now
        self._beat_at = now
        is_sure = not self._store.shared or now - self._steady_since >= _SETTLE
        known, self.nodes = self.nodes, nodes if is_sure else None
        if is_sure and (known is None or known - nodes):
            self._on_node_lost()
