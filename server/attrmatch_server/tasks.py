"""Background tasks that a node can wait for when it stops."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, Final

from .store.base import StoreError

log = logging.getLogger(__name__)

_CANCEL_AGAIN_AFTER: Final = 0.1


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._reap)
        return task

    async def wait(self, seconds: float) -> None:
        """Give the tasks this long to finish by themselves."""
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    async def cancel(self) -> None:
        # redis-py can swallow a cancellation that arrives while it is connecting.
        while running := [task for task in self._running if not task.done()]:
            for task in running:
                task.cancel()
            await asyncio.wait(running, timeout=_CANCEL_AGAIN_AFTER)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is not None and not isinstance(error, StoreError):  # The heartbeat logs outages.
            log.error("a background task failed", exc_info=error)
