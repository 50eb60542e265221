"""What every live room and session on a node shares."""

import asyncio
import logging
from collections.abc import Coroutine
from datetime import date, datetime
from typing import Any

from ..buckets import Allowance
from ..config import Config
from ..metrics import Metrics
from ..store.base import Store, StoreError
from .clock import Clock
from .health import Health

log = logging.getLogger(__name__)


class Services:
    def __init__(self, store: Store, config: Config, clock: Clock) -> None:
        self.store = store
        self.config = config
        self.clock = clock
        self.health = Health(store, clock)
        self.metrics = Metrics()
        limits = config.limits
        self.new_rooms = Allowance(limits.max_new_rooms)
        self.new_rounds = Allowance(limits.max_new_rounds)
        self.wrong_codes = Allowance(limits.max_wrong_codes)
        self.tasks: set[asyncio.Task[None]] = set()

    def today(self) -> date:
        return datetime.fromtimestamp(self.clock.now() / 1000, self.config.time_zone).date()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something in the background, until it ends or the node stops."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is not None and not isinstance(error, StoreError):  # Health reports those.
            log.error("a background task failed", exc_info=error)
