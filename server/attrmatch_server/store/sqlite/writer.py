"""Group commit: the writes of one turn of the event loop share a transaction.

Nothing waits for company: the busier the server is, the longer its turns, and the more they hold.

A commit only hands its pages to the operating system. `syncer.py` takes them on to the disk.

Most commits take some microseconds, and run on the event loop. A large one, such as the end of a
crowded race, would hold the loop too long, so the connection is lent to a thread for it.
"""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Final, TypeAlias, TypeVar

import apsw

from ..base import Change, Put, Rank, StoreError, Unrank, Write
from .logs import Logs

_LARGE: Final = 150  # Index writes in one commit.
_ROWS_PER_STATEMENT: Final = 500

# Each takes many rows, since a thread must wait for the GIL after every statement.
_RANK: Final = "REPLACE INTO ranks VALUES {}"
_UNRANK: Final = "DELETE FROM ranks WHERE (key, member) IN (SELECT * FROM (VALUES {}))"
_PUT_ONCE: Final = "INSERT INTO maps VALUES {} ON CONFLICT (key, field) DO NOTHING"
_PUT: Final = _PUT_ONCE.replace("NOTHING", "UPDATE SET value = excluded.value")
_DROP_MAP: Final = "DELETE FROM maps WHERE key IN (VALUES {})"
_DROP_FIELD: Final = "DELETE FROM maps WHERE (key, field) IN (SELECT * FROM (VALUES {}))"

_Work: TypeAlias = Change | Sequence[Write]
_Batch: TypeAlias = list[tuple[_Work, "asyncio.Future[bool]"]]
_Values: TypeAlias = tuple[str | bytes | int, ...]
_T = TypeVar("_T")


class Writer:
    def __init__(self, database: apsw.Connection, logs: Logs) -> None:
        self.unsynced_since: float | None = None  # The first commit since the syncer cleared this.
        self.failing = False  # Whether a commit has failed since a heartbeat cleared this.
        self.available = asyncio.Event()  # Set while the connection is not lent.
        self.available.set()
        self._loans = 0
        self._thread = ThreadPoolExecutor(1, "sqlite-write")
        self._cursor = database.cursor()
        self._logs = logs
        self._loop = asyncio.get_running_loop()
        self._waiting: _Batch = []
        self._waiting_writes = 0

    def submit(self, work: _Work) -> asyncio.Future[bool]:
        if not self._waiting:
            self._loop.call_soon(self._commit)
        done: asyncio.Future[bool] = self._loop.create_future()
        self._waiting.append((work, done))
        self._waiting_writes += len(work.writes if isinstance(work, Change) else work)
        return done

    def lend(self, work: Callable[[], _T]) -> asyncio.Future[_T]:
        """Run `work` in a thread. Meanwhile writes queue up, and reads await `available`."""
        self._loans += 1
        self.available.clear()
        running = self._loop.run_in_executor(self._thread, work)
        running.add_done_callback(self._take_back)
        return asyncio.shield(running)

    async def close(self) -> None:
        self._commit()
        while not self.available.is_set():
            await self.available.wait()
        self._thread.shutdown()

    def _take_back(self, _: object) -> None:
        self._loans -= 1
        if not self._loans:
            self.available.set()
            self._commit()

    def _commit(self) -> None:
        if self._loans or not self._waiting:
            return
        batch, is_large = self._waiting, self._waiting_writes > _LARGE
        self._waiting, self._waiting_writes = [], 0
        transact = partial(self.transact, [work for work, _ in batch])
        if is_large:
            self.lend(transact).add_done_callback(lambda ran: self._answer(batch, ran.result))
        else:
            self._answer(batch, transact)

    def _answer(self, batch: _Batch, outcome: Callable[[], list[bool]]) -> None:
        try:
            results = outcome()
        except Exception as error:
            self.failing = True
            for _, done in batch:
                if not done.cancelled():
                    done.set_exception(StoreError(str(error)))
            return
        if self.unsynced_since is None:
            self.unsynced_since = time.monotonic()
        for (_, done), result in zip(batch, results, strict=True):
            if not done.cancelled():
                done.set_result(result)

    def transact(self, works: Sequence[_Work]) -> list[bool]:
        execute = self._cursor.execute
        execute("BEGIN IMMEDIATE")  # If the file is busy, nothing has changed.
        try:
            self._logs.begin_writing()
            results = list(map(self._apply, works))
            self._logs.end_writing()
            execute("COMMIT")
        except Exception:
            self._logs.invalidate()
            with suppress(apsw.Error):  # Some failures roll back by themselves.
                execute("ROLLBACK")
            raise
        return results

    def _apply(self, work: _Work) -> bool:
        if isinstance(work, Change):
            if not self._logs.append(work):
                return False
            work = work.writes
        if work:
            for query, values in _statements(work):
                self._cursor.execute(query, values)
        return True


def _statements(writes: Sequence[Write]) -> Iterator[tuple[str, _Values]]:
    for query, group in groupby(_rows(writes), itemgetter(0)):
        rows = [row for _, row in group]
        blank = f"({','.join('?' * len(rows[0]))})"
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            some = rows[start : start + _ROWS_PER_STATEMENT]
            yield query.format(",".join([blank] * len(some))), tuple(chain.from_iterable(some))


def _rows(writes: Sequence[Write]) -> list[tuple[str, _Values]]:
    """Those for one table and then those for the other, so that like ones come together."""
    maps: list[tuple[str, _Values]] = []
    ranks: list[tuple[str, _Values]] = []
    for write in writes:
        if isinstance(write, Rank):
            ranks.append((_RANK, (write.key, write.member, write.score)))
        elif isinstance(write, Put):
            query = _PUT if write.overwrite else _PUT_ONCE
            maps.append((query, (write.key, write.field, write.value)))
        elif isinstance(write, Unrank):
            ranks.append((_UNRANK, (write.key, write.member)))
        elif write.field is None:
            maps.append((_DROP_MAP, (write.key,)))
        else:
            maps.append((_DROP_FIELD, (write.key, write.field)))
    return maps + ranks
