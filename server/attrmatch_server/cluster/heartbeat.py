"""Saying that this node is alive, learning which others are, and keeping the clock in step."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from typing import Final

from ..store.base import Store, StoreError
from .clock import Clock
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
        self._beat_at = -math.inf
        self._steady_since = self._used_at = time.monotonic()
        self._skew = clock.skew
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
        async with self._one_at_a_time:
            await self._sync_clock()  # First, since it only reads and so works on a full store.
            nodes = await self._store.heartbeat(self.node)
            await self._clock.save(self._store, in_use=self._has_clients())
            self._note_members(nodes)

    async def _sync_clock(self) -> None:
        now = time.monotonic()
        if self._has_clients() or len(self.nodes or ()) > 1:
            self._used_at = now
        await self._clock.sync(self._store, idle=now - self._used_at >= _IDLE_AFTER)

    def _note_members(self, nodes: frozenset[str]) -> None:
        now = time.monotonic()
        if now - self._beat_at > _SETTLE or self._clock.skew != self._skew:
            self._steady_since = now
        self._beat_at, self._skew = now, self._clock.skew
        is_sure = not self._store.shared or now - self._steady_since >= _SETTLE
        known, self.nodes = self.nodes, nodes if is_sure else None
        if is_sure and (known is None or known - nodes):
            self._on_node_lost()
