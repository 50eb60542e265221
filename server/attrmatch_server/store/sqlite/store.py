"""The store's operations on SQLite.

Writes go through `writer.py`, and are answered once they are on the disk. Reads run on the event
loop, because handing each to a thread costs more than it does. They have their own connection,
which never waits for a sync and sees only what has been synced.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import apsw

from ..base import Access, Change, Log, Store, StoreError, Subscriber, Write
from .file import FILE_NAME, connect, open_database, unusable
from .logs import broken_logs, read_steps
from .wal import Wal
from .writer import Writer


class SqliteStore(Store):
    shared = False

    @classmethod
    async def open(cls, folder: Path, access: Access, *, create: bool) -> Self:
        with ExitStack() as stack:
            database = open_database(folder, access, stack, create=create)
            try:
                store = cls(folder / FILE_NAME, database, stack)
            except (OSError, apsw.Error) as error:
                raise unusable(folder, error) from None
            store._files = stack.pop_all()
        return store

    def __init__(self, path: Path, database: apsw.Connection, files: ExitStack) -> None:
        self._path, self._files = path, files
        self._reader = files.enter_context(connect(path, read_only=True))
        self._data_version = _data_version(database)
        self._writer = Writer(database)
        self._wal = Wal(self._writer)
        self._subscribers: dict[str, Subscriber] = {}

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

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        try:
            return self._reader.execute(query, values).fetchall()
        except apsw.Error as error:
            raise StoreError(str(error)) from error

    @contextmanager
    def _snapshot(self) -> Iterator[None]:
        """Reads in the block see one state of the file. It must not suspend."""
        try:
            with self._reader:
                yield
        except apsw.Error as error:
            raise StoreError(str(error)) from error

    async def read(self, code: str, after: int, *keys: str) -> Log | None:
        with self._snapshot():
            rows = read_steps(self._reader, code, after)
            fields = {k: v for key in keys for k, v in (await self.fields(key)).items()}
        if not rows:
            return None
        checkpoint = None if rows[0][0] == after else rows[0][1]
        return Log(rows[-1][0], checkpoint, [data for _, data in rows[1:]], fields)

    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        query = "SELECT (SELECT value FROM maps WHERE key = ? AND field = ?)"
        with self._snapshot():
            return [self._rows(query, *place)[0][0] for place in places]

    async def fields(self, key: str) -> dict[str, bytes]:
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
        return await self._writer.run(partial(_lease, key, due, until, limit))

    async def heartbeat(self, node: str) -> frozenset[str]:
        await self._wal.tend()
        data_version = await self._writer.run(_data_version)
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
        await self._wal.scrub()

    def checkpoint_overdue_seconds(self) -> float:
        return self._wal.overdue_seconds()

    async def close(self) -> None:
        with self._files:
            self._wal.close()
            await self._writer.close()


def _lease(key: str, due: int, until: int, limit: int, database: apsw.Connection) -> list[str]:
    query = """
        UPDATE ranks SET score = ?3 WHERE key = ?1 AND member IN (
            SELECT member FROM ranks WHERE key = ?1 AND score <= ?2 ORDER BY score LIMIT ?4
        ) RETURNING member
    """
    return [str(member) for (member,) in database.execute(query, (key, due, until, limit))]


def _data_version(database: apsw.Connection) -> int:
    """A number that changes when another connection writes to the file."""
    return int(database.execute("PRAGMA data_version").get)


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
