"""The store's operations on SQLite.

Statements run on the event loop, because handing each to a thread costs more than it does. Writes
go through `writer.py`, and the slow part, syncing to disk, is left to `syncer.py`.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import apsw

from ..base import Access, Change, Log, Store, StoreError, Subscriber, Write
from .file import FILE_NAME, TOUCH, connect, open_database, unusable
from .logs import Logs, broken_logs
from .syncer import Syncer
from .writer import Writer


class SqliteStore(Store):
    shared = False

    @classmethod
    async def open(cls, folder: Path, access: Access, *, create: bool) -> Self:
        with ExitStack() as stack:
            database = open_database(folder, access, stack, create=create)
            try:
                store = cls(folder / FILE_NAME, access, database, stack)
            except (OSError, apsw.Error) as error:
                raise unusable(folder, error) from None
            store._files = stack.pop_all()
        return store

    def __init__(
        self, path: Path, access: Access, database: apsw.Connection, files: ExitStack
    ) -> None:
        self._path, self._access, self._database, self._files = path, access, database, files
        self._logs = Logs(database)
        self._writer = Writer(database, self._logs)
        self._data_version = self._logs.data_version()
        self._subscribers: dict[str, Subscriber] = {}
        self._syncer = None
        if access != "read":
            self._syncer = Syncer(path, database, self._writer, files)

    def append(self, change: Change) -> asyncio.Future[bool]:
        done = self._writer.submit(change)
        if change.message:
            done.add_done_callback(partial(self._deliver, change))
        return done

    def _deliver(self, change: Change, done: asyncio.Future[bool]) -> None:
        if subscriber := self._subscribers.get(change.code):
            if done.cancelled() or done.exception():  # It may have been stored even so.
                subscriber.on_gap()
            elif done.result():
                subscriber.on_message(change.message)

    async def write(self, writes: Sequence[Write]) -> None:
        await self._writer.submit(writes)

    async def _rows(self, query: str, *values: str | int) -> list[Any]:
        """This suspends only while the connection is lent, so two calls in a row are one step."""
        while not self._writer.available.is_set():
            await self._writer.available.wait()
        try:
            return self._database.execute(query, values).fetchall()
        except apsw.Error as error:
            raise StoreError(str(error)) from error

    async def read(self, code: str, after: int, *keys: str) -> Log | None:
        await self._rows("BEGIN")
        try:
            rows = self._logs.read(code, after)
            fields = {k: v for key in keys for k, v in (await self.fields(key)).items()}
        except apsw.Error as error:
            raise StoreError(str(error)) from error
        finally:
            await self._rows("ROLLBACK")
        if not rows:
            return None
        checkpoint = None if rows[0][0] == after else rows[0][1]
        return Log(rows[-1][0], checkpoint, [data for _, data in rows[1:]], fields)

    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        query = "SELECT (SELECT value FROM maps WHERE key = ? AND field = ?)"
        return [(await self._rows(query, *place))[0][0] for place in places]

    async def fields(self, key: str) -> dict[str, bytes]:
        return dict(await self._rows("SELECT field, value FROM maps WHERE key = ?", key))

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        query = "SELECT DISTINCT key FROM maps WHERE key > ? AND key < ? ORDER BY key LIMIT 500"
        key = prefix
        while rows := await self._rows(query, key, prefix + "\x7f"):
            for (key,) in rows:
                yield key

    async def page(
        self, key: str, offset: int, limit: int, *, descending: bool = False
    ) -> list[tuple[str, int]]:
        order = "score DESC, member DESC" if descending else "score, member"
        query = f"SELECT member, score FROM ranks WHERE key = ? ORDER BY {order} LIMIT ? OFFSET ?"
        return await self._rows(query, key, limit, offset)

    async def count(self, key: str, below: int | None = None) -> int:
        query = "SELECT count(*) FROM ranks WHERE key = ? AND score < ?"
        return int((await self._rows(query, key, 2**62 if below is None else below))[0][0])

    async def score(self, key: str, member: str) -> int | None:
        rows = await self._rows("SELECT score FROM ranks WHERE key = ? AND member = ?", key, member)
        return rows[0][0] if rows else None

    async def lease(self, key: str, due: int, until: int, limit: int) -> list[str]:
        # Not through the queue of writes, where it could overwrite a deadline set meanwhile.
        chosen = "SELECT member FROM ranks WHERE key = ? AND score <= ? ORDER BY score LIMIT ?"
        members = [member for (member,) in await self._rows(chosen, key, due, limit)]
        if members:
            update = f"UPDATE ranks SET score = ? WHERE key = ? AND member IN ({chosen})"
            await self._rows(update, until, key, key, due, limit)
        return members

    async def heartbeat(self, node: str) -> frozenset[str]:
        if self._writer.failing or self._syncer is None:
            await self._rows(TOUCH)
            self._writer.failing = False
        ((data_version,),) = await self._rows("PRAGMA data_version")
        if data_version != self._data_version:  # An admin command wrote to the file.
            self._data_version = data_version
            for subscriber in list(self._subscribers.values()):
                subscriber.on_gap()
        return frozenset([node])

    async def time(self) -> int:
        return int(time.time() * 1000)

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        if subscriber is None:
            self._subscribers.pop(code, None)
        else:
            self._subscribers[code] = subscriber

    def publish(self, code: str, message: bytes) -> None:
        """There are no other nodes to tell."""

    async def check(self) -> list[str]:
        return await asyncio.to_thread(_problems, self._path)

    async def scrub(self) -> None:
        if self._syncer is None:
            raise StoreError("the file is open only for reading")
        await self._syncer.scrub()

    def unsynced_seconds(self) -> float:
        return self._syncer.unsynced_seconds() if self._syncer else 0.0

    def checkpoint_overdue_seconds(self) -> float:
        return self._syncer.checkpoint_overdue_seconds() if self._syncer else 0.0

    async def close(self) -> None:
        with self._files:
            if self._syncer is not None:
                await self._syncer.stop()
            await self._writer.close()
            if self._access == "serve":
                # Leave `tail` empty. If that fails, the next server to start empties it.
                self._logs.invalidate()
                with suppress(apsw.Error):
                    self._writer.transact(())
            if self._syncer is not None:
                self._syncer.close()


def _problems(path: Path) -> list[str]:
    try:
        with connect(path, read_only=True) as database:
            reports = [str(report) for (report,) in database.execute("PRAGMA integrity_check")]
            if reports == ["ok"]:
                return broken_logs(database)
            lines = "\n".join(reports).splitlines()
    except (apsw.CorruptError, apsw.NotADBError) as error:
        lines = [str(error)]
    except apsw.Error as error:
        raise StoreError(str(error)) from error
    return [f"{path.name} is damaged: {line}" for line in lines if not line.startswith("***")]
