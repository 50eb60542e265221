"""Room logs in SQLite, laid out so that many rooms' moves cost one page to commit.

`logs` is ordered by room, so each row added to it rewrites a page of its own. New entries
therefore go on the end of `tail`. A room's log is its rows in `logs`, then its rows in `tail` that
have a higher version. A row of `tail` is dead once its log does not need it, mostly because of a
checkpoint, and dead rows are trimmed from the start. A room whose live rows hold up the trimming
is flushed: they are copied to `logs`.

`tail` has no index, which would bring the scattered writes back. Its index is kept in memory, and
is invalid once a transaction fails or another process writes to the file. The next write then
flushes all of `tail`, and starts a new index.
"""

import math
from collections.abc import Callable
from typing import Any, Final

import apsw

from ..base import Change
from .tail import TailIndex, TailScan

_TRIM_EVERY: Final = 32  # New rows.
_NEW_ROWS_PER_FLUSH: Final = 16
_DROPS_PER_NEW_ROW: Final = 8

_LOGGED: Final = "SELECT version, data FROM logs WHERE code = ? AND version >= ? ORDER BY version"
_NOT_FLUSHED: Final = "version > (SELECT max(version) FROM logs WHERE code = tail.code)"
_UNFLUSHED_ROW: Final = (
    f"SELECT version, data FROM tail WHERE id = ? AND code = ? AND {_NOT_FLUSHED}"
)
_FLUSH: Final = "INSERT INTO logs SELECT code, version, data FROM tail WHERE"
_BROKEN: Final = f"""
SELECT code FROM (
    SELECT code, version FROM logs UNION ALL SELECT code, version FROM tail WHERE {_NOT_FLUSHED}
) GROUP BY code HAVING count(*) != max(version) - min(version) + 1
UNION SELECT code FROM tail WHERE code NOT IN (SELECT code FROM logs)
"""


def broken_logs(database: apsw.Connection) -> list[str]:
    return [f"The log of room {code!s} has steps missing." for (code,) in database.execute(_BROKEN)]


class Logs:
    """Call each method but `invalidate` inside a transaction."""

    def __init__(self, database: apsw.Connection) -> None:
        self._execute: Callable[..., Any] = database.cursor().execute
        self._execute_many = database.cursor().executemany
        self._index = TailIndex()
        self._indexed_at: int | None = None
        self._scan = TailScan(database)  # For reading while there is no valid index.
        self._new_rows: list[tuple[int, str, int, bytes]] = []
        self._trimmed_at = 0

    def invalidate(self) -> None:
        self._indexed_at = None

    def begin_writing(self) -> None:
        if (data_version := self.data_version()) != self._indexed_at:
            self._execute(f"{_FLUSH} {_NOT_FLUSHED} ORDER BY id")
            self._execute("DELETE FROM tail")
            self._index = TailIndex()
            self._scan.clear()
            self._new_rows, self._trimmed_at = [], 0
            self._indexed_at = data_version

    def append(self, change: Change) -> bool:
        code, index = change.code, self._index
        live = index.live.get(code)
        if change.version != (live.version if live else self._flushed_version(code)):
            return False
        version = change.version + 1
        if change.kind == "entry":
            self._new_rows.append((index.add(code, version), code, version, change.data))
            return True

        index.retire(code)
        self._execute("DELETE FROM logs WHERE code = ?", (code,))
        if change.kind == "checkpoint":
            self._execute("INSERT INTO logs VALUES (?, ?, ?)", (code, version, change.data))
        else:
            # A later room with this code counts from 1 again, and must not inherit these rows.
            self._insert_new_rows()
            self._execute_many("DELETE FROM tail WHERE id = ?", zip(index.forget(code)))
        return True

    def end_writing(self) -> None:
        self._insert_new_rows()
        new_rows = self._index.last_id - self._trimmed_at
        if new_rows >= _TRIM_EVERY:
            self._trimmed_at = self._index.last_id
            self._trim(new_rows)

    def read(self, code: str, after: int) -> list[tuple[int, bytes]]:
        """Versions and data from `after` on, or the whole log if it has no such version."""
        if self.data_version() != self._indexed_at:
            ids = self._scan.ids_of(code)
        else:
            ids = self._index.ids_from(code, after)
        execute = self._execute
        unflushed = [row for id_ in ids for row in execute(_UNFLUSHED_ROW, (id_, code))]
        rows: list[tuple[int, bytes]] = execute(_LOGGED, (code, after)).fetchall()
        rows += [row for row in unflushed if row[0] >= after]
        return rows or execute(_LOGGED, (code, 0)).fetchall() + unflushed

    def data_version(self) -> int:
        """A number that changes when another process writes to the file."""
        return int(self._execute("PRAGMA data_version").get)

    def _flushed_version(self, code: str) -> int:
        query = "SELECT max(version) FROM logs WHERE code = ?"
        return self._execute(query, (code,)).get or 0

    def _insert_new_rows(self) -> None:
        self._execute_many("INSERT INTO tail VALUES (?, ?, ?, ?)", self._new_rows)
        self._new_rows.clear()

    def _trim(self, new_rows: int) -> None:
        """Drop dead rows from the start of `tail`, after flushing rooms that keep it too long.

        Much can come due together, and doing it all would stall play. So the work keeps pace with
        the new rows, and `tail` runs over meanwhile, by up to 16 rows for each room to be flushed.
        """
        index = self._index
        for _ in range(math.ceil(new_rows / _NEW_ROWS_PER_FLUSH)):
            code = index.room_to_flush()
            if code is None:
                break
            self._execute_many(f"{_FLUSH} id = ?", zip(index.live[code].ids))
            index.retire(code)
        cut = index.cut(at_most=new_rows * _DROPS_PER_NEW_ROW)
        self._execute("DELETE FROM tail WHERE id <= ?", (cut,))
