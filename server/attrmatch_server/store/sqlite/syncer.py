"""Getting commits onto the disk, in a thread, so that the event loop never waits for a sync.

Commits go on the end of SQLite's write-ahead log (WAL), and are safe from a power cut once that
file is synced. That is done every second, and nothing that another program does can hold it up.

Less often a checkpoint copies the WAL into the main file, so that the WAL can start over. An
outside reader does hold that up, and the WAL grows until the reader is done.

The first commit after a complete checkpoint restarts the WAL, and SQLite syncs as it does so. So
a checkpoint has two steps. Most pages are copied while commits carry on, with a read transaction
of our own to forbid a restart. Then the writer pauses, while a thread copies the last few and
makes that first commit itself.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final, TypeVar

import apsw

from ..base import StoreError
from .file import TOUCH, connect
from .writer import Writer

log = logging.getLogger(__name__)

_SYNC_EVERY: Final = 1.0
_CHECKPOINT_EVERY: Final = 60.0
_CHECKPOINT_PAGES: Final = 20_000
_STUCK_AFTER: Final = 5.0  # A backup may well hold up a checkpoint for less.
_SCRUB_EVERY: Final = 1.0  # Any player can ask for a scrub, and each pauses the writer.
_SCRUB_TRIES: Final = 5

_FAILURES: Final = (apsw.Error, OSError)
_IN_USE: Final = "another program is keeping a transaction open on the file"
_T = TypeVar("_T")


class Syncer:
    def __init__(
        self, path: Path, database: apsw.Connection, writer: Writer, stack: ExitStack
    ) -> None:
        self._database, self._writer = database, writer
        self._copier = stack.enter_context(connect(path))
        self._reader = stack.enter_context(connect(path, read_only=True))
        # Closing a file drops the process's locks on it. SQLite takes none on this one.
        self._wal = stack.enter_context(Path(database.filename_wal).open("r+b", buffering=0))  # noqa: SIM115
        self._thread = ThreadPoolExecutor(1, "sqlite-sync")
        self._checkpointing = asyncio.Lock()
        self._syncing_since: float | None = None
        self._due_since: float | None = None
        self._checkpointed_at = time.monotonic()
        self._stuck = self._owes_scrub = False
        self._next_scrub: asyncio.Task[None] | None = None
        self._next_scrub_at = 0.0
        self._tasks = {asyncio.create_task(self._run())}

    def unsynced_seconds(self) -> float:
        return _age(self._syncing_since or self._writer.unsynced_since)

    def checkpoint_overdue_seconds(self) -> float:
        return _age(self._due_since)

    async def scrub(self) -> None:
        """Callers share the next scrub to start. One that fails is done at the next checkpoint."""
        if self._next_scrub is None:
            self._next_scrub = task = asyncio.create_task(self._scrub())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        await asyncio.shield(self._next_scrub)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)

    def close(self) -> None:
        """Sync for the last time. Closing the file does that only if nobody else has it open."""
        self._thread.shutdown()
        self._end_reading()
        with suppress(OSError):
            self._sync_wal()

    async def _run(self) -> None:
        while True:
            started = time.monotonic()
            try:
                await self._sync()
                await self._checkpoint_if_due()
            except _FAILURES as error:
                self._report(error)
            else:
                self._report(None)
            await asyncio.sleep(started + _SYNC_EVERY - time.monotonic())

    def _report(self, error: Exception | None) -> None:
        if error is None and self._stuck:
            self._stuck = False
            log.warning("the data file is being synced and checkpointed again")
        elif error is not None and not self._stuck:
            if self._syncing_since is not None:
                self._stuck = True
                log.error("cannot sync the data file, so a power cut would lose moves: %s", error)
            elif self.checkpoint_overdue_seconds() >= _STUCK_AFTER:
                self._stuck = True
                log.warning("cannot checkpoint the data file, so its WAL is growing: %s", error)

    async def _sync(self) -> None:
        self._syncing_since = self._syncing_since or self._writer.unsynced_since
        self._writer.unsynced_since = None
        if self._syncing_since is not None:
            await self._in_thread(self._sync_wal)
            self._syncing_since = None

    async def _checkpoint_if_due(self) -> None:
        if self._due_since is None:
            pages = await self._in_thread(self._wal_pages)
            # A checkpoint leaves one page behind. On a full disk, it frees the WAL's space.
            is_time = self._writer.failing or _age(self._checkpointed_at) > _CHECKPOINT_EVERY
            if pages <= (1 if is_time else _CHECKPOINT_PAGES):
                return
            self._due_since = time.monotonic()
        await self._checkpoint(self._empty_wal if self._owes_scrub else self._restart_wal)

    async def _scrub(self) -> None:
        await asyncio.sleep(self._next_scrub_at - time.monotonic())
        self._next_scrub, self._next_scrub_at = None, time.monotonic() + _SCRUB_EVERY
        for tries_left in reversed(range(_SCRUB_TRIES)):
            try:
                await self._checkpoint(self._empty_wal)
                break
            except _FAILURES as error:
                if not tries_left:
                    self._owes_scrub, self._due_since = True, self._due_since or time.monotonic()
                    raise StoreError(f"deleted data is still in the file: {error}") from error
            await asyncio.sleep(_SCRUB_EVERY / _SCRUB_TRIES)

    async def _checkpoint(self, finish: Callable[[], None]) -> None:
        async with self._checkpointing:
            try:
                await self._in_thread(self._copy_most)
                await self._writer.lend(finish)
            except apsw.BusyError:
                raise apsw.BusyError(_IN_USE) from None
            if finish == self._empty_wal or not self._owes_scrub:
                self._owes_scrub, self._due_since = False, None
            self._checkpointed_at = time.monotonic()

    def _in_thread(self, work: Callable[[], _T]) -> asyncio.Future[_T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work)

    # The rest runs in threads.

    def _sync_wal(self) -> None:
        os.fsync(self._wal)

    def _wal_pages(self) -> int:
        return int(self._copier.execute("PRAGMA wal_checkpoint(NOOP)").get[1])

    def _copy_most(self) -> None:
        """If this succeeds it leaves `_reader` in its transaction, for the second step to end."""
        pages = self._wal_pages()
        try:
            self._reader.execute("BEGIN; PRAGMA user_version").fetchall()
            in_wal, copied = self._copier.wal_checkpoint()
            if copied < min(pages, in_wal):
                raise apsw.BusyError
        except apsw.Error:
            self._end_reading()
            raise

    def _end_reading(self) -> None:
        if self._reader.in_transaction:
            self._reader.execute("ROLLBACK")

    def _restart_wal(self) -> None:
        # On the main connection, which would take another's commit for an outside change.
        self._end_reading()
        self._database.wal_checkpoint()
        self._database.execute(TOUCH)

    def _empty_wal(self) -> None:
        """Deleting a row overwrites it, so only the WAL can still have it."""
        self._end_reading()
        try:
            self._database.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        finally:
            self._database.execute(TOUCH)


def _age(since: float | None) -> float:
    return 0.0 if since is None else time.monotonic() - since
