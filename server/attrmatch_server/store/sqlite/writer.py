"""Group commit: the writes that are waiting share one transaction, and so one sync.

One thread owns the connection that writes, so the event loop never waits for the disk. A commit
costs as much CPU as a whole claim, so they start a few milliseconds apart, and what arrives
meanwhile makes up the next. A write that follows a quiet moment starts at once.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import Final, TypeAlias, TypeVar

import apsw

from ..base import Change, StoreError, Write
from .logs import append_steps
from .statements import write_indexes

_COMMIT_EVERY: Final = 0.003

_Work: TypeAlias = Change | Sequence[Write]
_T = TypeVar("_T")


class Writer:
    def __init__(self, database: apsw.Connection) -> None:
        self.failing = False  # Whether a commit has failed since a heartbeat cleared this.
        self._database = database
        self._is_read_only = database.readonly("main")
        self._thread = ThreadPoolExecutor(1, "sqlite-write")
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[_Work, asyncio.Future[bool]]] = []
        self._committing: asyncio.Task[None] | None = None

    def submit(self, work: _Work) -> asyncio.Future[bool]:
        """Done once the work is on the disk."""
        done: asyncio.Future[bool] = self._loop.create_future()
        self._waiting.append((work, done))
        if self._committing is None:
            self._committing = self._loop.create_task(self._commit_waiting())
        return done

    async def run(self, work: Callable[[apsw.Connection], _T]) -> _T:
        """Use the connection in its thread, between two commits."""
        if self._is_read_only:
            raise StoreError("the file is open only for reading")
        try:
            return await self._loop.run_in_executor(self._thread, work, self._database)
        except apsw.Error as error:
            raise StoreError(str(error)) from error

    async def close(self) -> None:
        try:
            if self._committing is not None:
                await asyncio.shield(self._committing)
        finally:
            self._thread.shutdown()

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            # A lone writer, such as an import, has no company to wait for.
            next_at = time.monotonic() + _COMMIT_EVERY * (len(batch) > 1)
            try:
                results = await self.run(partial(_transact, [work for work, _ in batch]))
            except Exception as error:
                self.failing = True
                for _, done in batch:
                    if not done.cancelled():
                        done.set_exception(StoreError(str(error)))
            else:
                for (_, done), result in zip(batch, results, strict=True):
                    if not done.cancelled():
                        done.set_result(result)
            if (wait := next_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
        self._committing = None


def _transact(works: Sequence[_Work], database: apsw.Connection) -> list[bool]:
    database.execute("BEGIN IMMEDIATE")  # If the file is busy, nothing has changed.
    try:
        taken = iter(append_steps(database, [work for work in works if isinstance(work, Change)]))
        results = [next(taken) if isinstance(work, Change) else True for work in works]
        writes: list[Write] = []
        for work in compress(works, results):
            writes += work.writes if isinstance(work, Change) else work
        write_indexes(database, writes)
        database.execute("COMMIT")
    except Exception:
        with suppress(apsw.Error):  # Some failures roll back by themselves.
            database.execute("ROLLBACK")
        raise
    return results
