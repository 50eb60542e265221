"""Writing to SQLite: writes that arrive together share a commit, and then each caller is told."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Final, TypeAlias

from ..base import Appending, Change, Put, Rank, StoreError, Unrank, Write
from .logs import Logs

log = logging.getLogger(__name__)

# A commit costs as much as many moves, so the more writes shared one, the longer the next waits.
_GAP_PER_WRITE: Final = 0.001
_LONGEST_GAP: Final = 0.005

_RANK: Final = "REPLACE INTO ranks VALUES (?, ?, ?)"
_PUT_ONCE: Final = "INSERT INTO maps VALUES (?, ?, ?) ON CONFLICT (key, field) DO NOTHING"
_PUT: Final = _PUT_ONCE.replace("NOTHING", "UPDATE SET value = excluded.value")

_Work: TypeAlias = Change | Sequence[Write]


class Writer:
    def __init__(self, database: sqlite3.Connection, logs: Logs) -> None:
        self.held = False  # While this is set, writes wait for a later `commit`.
        self.unsynced_since: float | None = None
        self.unsynced = self.failing = False  # Set by a commit, and by one that fails.
        self._database = database
        self._execute = database.cursor().execute
        self._logs = logs
        self._loop = asyncio.get_running_loop()
        self._waiting: list[tuple[_Work, Callable[[Appending], None]]] = []
        self._next_commit_at = 0.0

    def perform(self, work: _Work) -> asyncio.Future[bool]:
        done: asyncio.Future[bool] = self._loop.create_future()
        self.enqueue(work, partial(_resolve, done))
        return done

    def enqueue(self, work: _Work, then: Callable[[Appending], None]) -> None:
        if not self._waiting:
            self._loop.call_later(self._next_commit_at - time.monotonic(), self.commit)
        self._waiting.append((work, then))

    def commit(self) -> None:
        if self.held or not self._waiting:
            return
        batch, self._waiting = self._waiting, []
        results: list[Appending]
        try:
            results = self._transact([work for work, _ in batch])
            self.unsynced = True
            self.unsynced_since = self.unsynced_since or time.monotonic()
        except Exception as error:
            self.failing = True
            results = [StoreError(str(error)) for _ in batch]
        self._next_commit_at = time.monotonic() + min(_GAP_PER_WRITE * len(batch), _LONGEST_GAP)
        for (_, then), result in zip(batch, results, strict=True):
            try:
                then(result)
            except Exception:  # The rest of the batch must still hear.
                log.exception("a write's caller failed")

    def _transact(self, works: list[_Work]) -> list[Appending]:
        self._execute("BEGIN IMMEDIATE")  # If the file is busy, nothing has changed.
        try:
            self._logs.begin_writing()
            results: list[Appending] = list(map(self._carry_out, works))
            self._logs.end_writing()
            self._execute("COMMIT")
        except Exception:
            self._logs.distrust()
            with suppress(sqlite3.Error):
                self._database.rollback()
            raise
        return results

    def _carry_out(self, work: _Work) -> bool:
        if isinstance(work, Change):
            if not self._logs.append(work):
                return False
            work = work.writes
        for write in work:
            self._execute(*_statement(write))
        return True


def _resolve(done: asyncio.Future[bool], result: Appending) -> None:
    if done.cancelled():
        return
    if isinstance(result, StoreError):
        done.set_exception(result)
    else:
        done.set_result(result)


def _statement(write: Write) -> tuple[str, tuple[object, ...]]:
    if isinstance(write, Rank):
        return _RANK, (write.key, write.member, write.score)
    if isinstance(write, Put):
        return _PUT if write.overwrite else _PUT_ONCE, (write.key, write.field, write.value)
    if isinstance(write, Unrank):
        return "DELETE FROM ranks WHERE key = ? AND member = ?", (write.key, write.member)
    if write.field is None:
        return "DELETE FROM maps WHERE key = ?", (write.key,)
    return "DELETE FROM maps WHERE key = ? AND field = ?", (write.key, write.field)
