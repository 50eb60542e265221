"""Looking after SQLite's write-ahead log (WAL): emptying it, and noticing when it is stuck.

SQLite copies a long WAL into the main file by itself, which is a checkpoint. Another program's
open transaction holds that up, and the WAL grows until it ends.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Final

import apsw

from ..base import StoreError
from .file import BUSY_MS, CHECKPOINT_PAGES, TOUCH
from .writer import Writer

log = logging.getLogger(__name__)

_STUCK_AFTER: Final = 5.0  # A backup may well hold up a checkpoint for less.
_SCRUB_EVERY: Final = 1.0  # Any player can ask for a scrub, and writes wait for each.
_SCRUB_TRIES: Final = 3
_SCRUB_BUSY_MS: Final = 250
_IN_USE: Final = "another program is keeping a transaction open on the file"


class Wal:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._due_since: float | None = None
        self._is_stuck = self._is_closed = False
        self._next_scrub: asyncio.Task[StoreError | None] | None = None
        self._next_scrub_at = 0.0

    def overdue_seconds(self) -> float:
        return 0.0 if self._due_since is None else time.monotonic() - self._due_since

    async def tend(self) -> None:
        """Call this every second or so. Raises if writes have failed, and still would."""
        if self._writer.failing:
            await self._writer.run(_try_writing)
            self._writer.failing = False
        if await self._writer.run(_is_held_up):
            self._due_since = self._due_since or time.monotonic()
        else:
            self._due_since = None
        was_stuck, self._is_stuck = self._is_stuck, self.overdue_seconds() >= _STUCK_AFTER
        if self._is_stuck and not was_stuck:
            log.warning("cannot checkpoint the data file, so its WAL is growing: %s", _IN_USE)
        elif was_stuck and not self._is_stuck:
            log.warning("the data file is being checkpointed again")

    async def scrub(self) -> None:
        """Callers share the next try to start. After they give up, tries go on until one works."""
        for _ in range(_SCRUB_TRIES):
            if (error := await asyncio.shield(self._plan_scrub())) is None:
                return
        raise StoreError(str(error))

    def close(self) -> None:
        self._is_closed = True
        if self._next_scrub is not None:
            self._next_scrub.cancel()

    def _plan_scrub(self) -> asyncio.Task[StoreError | None]:
        if self._next_scrub is None:
            self._next_scrub = asyncio.create_task(self._try_scrub())
        return self._next_scrub

    async def _try_scrub(self) -> StoreError | None:
        await asyncio.sleep(self._next_scrub_at - time.monotonic())
        self._next_scrub, self._next_scrub_at = None, time.monotonic() + _SCRUB_EVERY
        try:
            await self._writer.run(_empty)
        except StoreError as error:
            if not self._is_closed:
                self._plan_scrub()
            return error
        return None


# These run in the writer's thread.


def _checkpoint(database: apsw.Connection) -> bool:
    """Copy what can be copied without waiting, and say whether that was all."""
    is_busy, pages, copied = database.execute("PRAGMA wal_checkpoint(PASSIVE)").get
    return not is_busy and copied == pages


def _is_held_up(database: apsw.Connection) -> bool:
    _, pages, _ = database.execute("PRAGMA wal_checkpoint(NOOP)").get
    return pages >= CHECKPOINT_PAGES and not _checkpoint(database)


def _try_writing(database: apsw.Connection) -> None:
    with suppress(apsw.Error):
        _checkpoint(database)  # On a full disk, this lets the WAL use its space again.
    database.execute(TOUCH)


def _empty(database: apsw.Connection) -> None:
    """Deleting a row overwrites it, so only the WAL can still have it."""
    # Truncating waits for readers while all writes wait for it, so it is a short and likely try.
    database.set_busy_timeout(_SCRUB_BUSY_MS)
    try:
        if not _checkpoint(database) or database.execute("PRAGMA wal_checkpoint(TRUNCATE)").get[0]:
            raise StoreError(_IN_USE)
    finally:
        database.set_busy_timeout(BUSY_MS)
