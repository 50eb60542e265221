"""Room logs in SQLite, laid out so that many rooms' moves cost one page to commit.

`logs` is ordered by room, so each row added to it rewrites a page of its own. New entries
therefore go on the end of `tail`, and are filed in `logs` later, a room's worth at a time. A
room's log is its rows in `logs`, then its rows in `tail` that have a higher version.

`tail` has no index, which would bring the scattered writes back. Its index is kept in memory, and
is given up whenever a transaction fails or another process writes to the file.
"""

import math
import sqlite3
from collections import deque
from typing import Final

from msgspec import Struct

from .base import Change

TAIL_ROWS: Final = 30_000
_TRIM_EVERY: Final = 32  # New rows.
_NEW_ROWS_PER_FILING: Final = 16

_LOGGED: Final = "SELECT version, data FROM logs WHERE code = ? AND version >= ? ORDER BY version"
_NOT_FILED: Final = "version > (SELECT max(version) FROM logs WHERE code = tail.code)"
_FILE: Final = "INSERT INTO logs SELECT code, version, data FROM tail WHERE"


class _Tail(Struct, gc=False):
    """What is known of a room for as long as it has rows in `tail`."""

    version: int
    unfiled: list[int]  # Ids of rows.
    last_id: int = 0


class Logs:
    """Call each method but `distrust` inside a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._tails: dict[str, _Tail] = {}
        self._codes: deque[str] = deque()  # Of each row in `tail`, oldest first.
        self._last_id = self._trimmed_at = 0
        self._new_rows: list[tuple[int, str, int, bytes]] = []
        self._indexed_at: int | None = None

    def distrust(self) -> None:
        self._indexed_at = None

    def begin_writing(self) -> None:
        if (data_version := self.data_version()) != self._indexed_at:
            self._database.execute(f"{_FILE} {_NOT_FILED} ORDER BY id")
            self._database.execute("DELETE FROM tail")
            self._tails, self._codes, self._new_rows = {}, deque(), []
            self._indexed_at = data_version

    def append(self, change: Change) -> bool:
        code = change.code
        tail = self._tails.get(code) or _Tail(self._filed_version(code), [])
        if tail.version != change.version:
            return False
        tail.version += 1
        if change.kind == "entry":
            tail.last_id = self._last_id = self._last_id + 1
            tail.unfiled.append(tail.last_id)
            self._tails[code] = tail
            self._codes.append(code)
            self._new_rows.append((tail.last_id, code, tail.version, change.data))
            return True

        execute = self._database.execute
        tail.unfiled.clear()
        execute("DELETE FROM logs WHERE code = ?", (code,))
        if change.kind == "checkpoint":
            execute("INSERT INTO logs VALUES (?, ?, ?)", (code, tail.version, change.data))
        elif self._tails.pop(code, None):
            # A later room with this code counts from 1 again, and must not inherit these rows.
            self._insert_new_rows()
            execute("DELETE FROM tail WHERE code = ?", (code,))
        return True

    def end_writing(self) -> None:
        self._insert_new_rows()
        new_rows = self._last_id - self._trimmed_at
        if new_rows >= _TRIM_EVERY:
            self._trimmed_at = self._last_id
            if len(self._codes) > TAIL_ROWS:
                self._trim(filings=math.ceil(new_rows / _NEW_ROWS_PER_FILING))

    def read(self, code: str, after: int) -> list[tuple[int, bytes]]:
        """Versions and data from `after` on, or the whole log if it has no such version."""
        execute = self._database.execute
        if self.data_version() != self._indexed_at:
            query = f"SELECT version, data FROM tail WHERE code = ? AND {_NOT_FILED} ORDER BY id"
            unfiled = execute(query, (code,)).fetchall()
        elif tail := self._tails.get(code):
            wanted = tail.version - after + 1
            ids = tail.unfiled[-wanted:] if wanted > 0 else tail.unfiled
            query = "SELECT version, data FROM tail WHERE id = ?"
            unfiled = [execute(query, (id_,)).fetchone() for id_ in ids]
        else:
            unfiled = []
        rows = execute(_LOGGED, (code, after)).fetchall()
        rows += [row for row in unfiled if row[0] >= after]
        return rows or execute(_LOGGED, (code, 0)).fetchall() + unfiled

    def data_version(self) -> int:
        """A number that changes when another process writes to the file."""
        return int(self._database.execute("PRAGMA data_version").fetchone()[0])

    def _filed_version(self, code: str) -> int:
        query = "SELECT max(version) FROM logs WHERE code = ?"
        return self._database.execute(query, (code,)).fetchone()[0] or 0

    def _insert_new_rows(self) -> None:
        self._database.executemany("INSERT INTO tail VALUES (?, ?, ?, ?)", self._new_rows)
        self._new_rows.clear()

    def _trim(self, filings: int) -> None:
        """Drop the oldest rows of `tail`, after filing the rooms that still need any of them.

        Busy rooms all come due together, and filing them so would stall play. So only a few are
        filed at a time, and `tail` runs over meanwhile, by up to 16 rows for each.
        """
        cut = self._last_id - len(self._codes)
        while filings and len(self._codes) > TAIL_ROWS:
            code, cut = self._codes.popleft(), cut + 1
            tail = self._tails.get(code)
            if tail is None:
                continue
            if tail.unfiled and tail.unfiled[0] <= cut:
                self._database.executemany(f"{_FILE} id = ?", zip(tail.unfiled))
                tail.unfiled.clear()
                filings -= 1
            if tail.last_id <= cut:
                del self._tails[code]
        self._database.execute("DELETE FROM tail WHERE id <= ?", (cut,))
