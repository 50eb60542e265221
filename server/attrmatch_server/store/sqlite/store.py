"""The embedded store: one SQLite file, for one server.

Statements run on the event loop, because handing each to a thread costs more than it does. Only
the slow part, syncing to disk, runs in a thread.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Final

from ..base import (
    FORMAT_VERSION,
    Access,
    Change,
    Log,
    Store,
    StoreError,
    Subscriber,
    Write,
)
from .file import FILE_NAME, lock_folder, open_database
from .logs import Logs
from .writer import Writer

_SYNC_EVERY: Final = 1.0
_WAL_PAGES: Final = 30_000
_CACHE_KIB: Final = 8192


class SqliteStore(Store):
    shared = False

    def __init__(self, folder: Path, access: Access, *, create: bool = True) -> None:
        serving = access == "serve"
        self._path = folder / FILE_NAME
        self._database = open_database(folder, create=create)
        try:
            self._lock = lock_folder(folder) if serving else None
        except Exception:
            self._database.close()
            raise
        if serving:
            # A command-line import may hold the file. Give way quickly, and try again.
            self._database.execute("PRAGMA busy_timeout = 250")
        self._database.execute("PRAGMA wal_autocheckpoint = 0")
        self._database.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._logs = Logs(self._database)
        self._writer = Writer(self._database, self._logs)
        self._data_version = self._rows("PRAGMA data_version")
        self._subscribers: dict[str, Subscriber] = {}
        self._syncer = asyncio.create_task(self._keep_syncing())

    def append(self, change: Change) -> asyncio.Future[bool]:
        return self._writer.perform(change)

    async def write(self, writes: Sequence[Write]) -> None:
        await self._writer.perform(writes)

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error

    async def read(self, code: str, after: int, key: str) -> Log | None:
        self._rows("BEGIN")
        try:
            rows = self._logs.read(code, after)
            fields = self._map(key)
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error
        finally:
            self._rows("COMMIT")
        if not rows:
            return None
        checkpoint = None if rows[0][0] == after else rows[0][1]
        return Log(rows[-1][0], checkpoint, [data for _, data in rows[1:]], fields)

    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        query = "SELECT value FROM maps WHERE key = ? AND field = ?"
        return [rows[0][0] if (rows := self._rows(query, *place)) else None for place in places]

    async def fields(self, key: str) -> dict[str, bytes]:
        return self._map(key)

    def _map(self, key: str) -> dict[str, bytes]:
        return dict(self._rows("SELECT field, value FROM maps WHERE key = ?", key))

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        query = "SELECT DISTINCT key FROM maps WHERE key > ? AND key < ? ORDER BY key LIMIT 500"
        key = prefix
        while rows := self._rows(query, key, prefix + "\x7f"):
            for (key,) in rows:
                yield key

    async def page(
        self, key: str, offset: int, limit: int, *, descending: bool = False
    ) -> list[tuple[str, int]]:
        order = "score DESC, member DESC" if descending else "score, member"
        query = f"SELECT member, score FROM ranks WHERE key = ? ORDER BY {order} LIMIT ? OFFSET ?"
        return self._rows(query, key, limit, offset)

    async def count(self, key: str, below: int | None = None) -> int:
        query = "SELECT count(*) FROM ranks WHERE key = ? AND score < ?"
        return int(self._rows(query, key, 2**62 if below is None else below)[0][0])

    async def score(self, key: str, member: str) -> int | None:
        rows = self._rows("SELECT score FROM ranks WHERE key = ? AND member = ?", key, member)
        return rows[0][0] if rows else None

    async def lease(self, key: str, due: int, until: int, limit: int) -> list[str]:
        # Not through the queue of writes, where it could overwrite a deadline filed meanwhile.
        chosen = "SELECT member FROM ranks WHERE key = ? AND score <= ? ORDER BY score LIMIT ?"
        members = [member for (member,) in self._rows(chosen, key, due, limit)]
        if members:
            update = f"UPDATE ranks SET score = ? WHERE key = ? AND member IN ({chosen})"
            self._rows(update, until, key, key, due, limit)
        return members

    async def heartbeat(self, node: str) -> frozenset[str]:
        if self._writer.failing:
            self._rows(f"PRAGMA user_version = {FORMAT_VERSION}")  # A write that changes nothing.
            self._writer.failing = False
        if (data_version := self._rows("PRAGMA data_version")) != self._data_version:
            self._data_version = data_version  # A command-line tool wrote to the file.
            self._writer.unsynced = True
            for subscriber in list(self._subscribers.values()):
                subscriber.on_gap()
        return frozenset([node])

    async def time(self) -> int:
        return int(time.time() * 1000)

    async def check(self) -> list[str]:
        return [line for (line,) in self._rows("PRAGMA integrity_check") if line != "ok"]

    async def scrub(self) -> None:
        self._logs.distrust()
        await self.write(())
        if self._rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise StoreError("another program is reading the file")

    def unsynced_seconds(self) -> float:
        since = self._writer.unsynced_since
        return time.monotonic() - since if since else 0

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        if subscriber is None:
            self._subscribers.pop(code, None)
        else:
            self._subscribers[code] = subscriber

    def publish(self, code: str, news: bytes) -> None:
        """There are no other nodes to tell."""

    async def _keep_syncing(self) -> None:
        while True:
            await asyncio.sleep(_SYNC_EVERY)
            if not (self._writer.unsynced or self._writer.failing):
                continue
            self._writer.unsynced, self._writer.unsynced_since = False, None
            if await asyncio.to_thread(self._sync) > _WAL_PAGES:
                # The log starts over only if a sync reaches its very end, so pause for one.
                # One more beforehand leaves it little to do.
                await asyncio.to_thread(self._sync)
                self._writer.held = True
                try:
                    await asyncio.to_thread(self._sync)
                finally:
                    self._writer.held = False
                    self._writer.commit()

    def _sync(self) -> int:
        """Sync the write-ahead log and copy it into the file. Returns its length in pages."""
        try:
            with closing(sqlite3.connect(self._path)) as database:
                return int(database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[1])
        except sqlite3.Error:
            self._writer.unsynced = True
            return 0

    async def close(self) -> None:
        self._syncer.cancel()
        await asyncio.wait([self._syncer])
        if self._lock is not None:
            # Leave every entry filed. If that fails, the next server to start does it.
            self._logs.distrust()
            self._writer.perform(()).cancel()
        self._writer.commit()
        self._database.close()
        if self._lock is not None:
            self._lock.close()
