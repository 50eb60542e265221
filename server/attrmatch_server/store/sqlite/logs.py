"""Room logs in SQLite, laid out so that many rooms' moves cost one page to commit.

`logs` is ordered by room, so each row added to it rewrites a page of its own. New entries
therefore go on the end of `tail`. A room's log is its rows in `logs`, then its rows in `tail` that
have a higher version. A row of `tail` is *spent* once its log no longer needs it, and spent rows
are dropped from the start. Most are spent by a checkpoint. A room that holds up the dropping has
its rows *filed*, which spends them by copying them to `logs`.

`tail` has no index, which would bring the scattered writes back. Its index is kept in memory, and
is given up whenever a transaction fails or another process writes to the file. The next write
then files all of `tail`, and starts a new index.
"""

import math
import sqlite3
from typing import Final

from ..base import Change
from .tail import TailIndex, TailScan

_TRIM_EVERY: Final = 32  # New rows.
_NEW_ROWS_PER_FILING: Final = 16
_DROPS_PER_NEW_ROW: Final = 8

_LOGGED: Final = "SELECT version, data FROM logs WHERE code = ? AND version >= ? ORDER BY version"
_NOT_FILED: Final = "version > (SELECT max(version) FROM logs WHERE code = tail.code)"
_UNFILED_ROW: Final = f"SELECT version, data FROM tail WHERE id = ? AND code = ? AND {_NOT_FILED}"
_FILE: Final = "INSERT INTO logs SELECT code, version, data FROM tail WHERE"


class Logs:
    """Call each method but `distrust` inside a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._index = TailIndex()
        self._indexed_at: int | None = None
        self._scan = TailScan(database)  # For reading while there is no index to trust.
        self._new_rows: list[tuple[int, str, int, bytes]] = []
        self._trimmed_at = 0

    def distrust(self) -> None:
        self._indexed_at = None

    def begin_writing(self) -> None:
        if (data_version := self.data_version()) != self._indexed_at:
            self._database.execute(f"{_FILE} {_NOT_FILED} ORDER BY id")
            self._database.execute("DELETE FROM tail")
            self._index, self._scan = TailIndex(), TailScan(self._database)
            self._new_rows, self._trimmed_at = [], 0
            self._indexed_at = data_version

    def append(self, change: Change) -> bool:
        code, index = change.code, self._index
        stretch = index.needed.get(code)
        if change.version != (stretch.version if stretch else self._filed_version(code)):
            return False
        version = change.version + 1
        if change.kind == "entry":
            self._new_rows.append((index.add(code, version), code, version, change.data))
            return True

        database = self._database
        index.spend(code)
        database.execute("DELETE FROM logs WHERE code = ?", (code,))
        if change.kind == "checkpoint":
            database.execute("INSERT INTO logs VALUES (?, ?, ?)", (code, version, change.data))
        else:
            # A later room with this code counts from 1 again, and must not inherit these rows.
            self._insert_new_rows()
            database.executemany("DELETE FROM tail WHERE id = ?", zip(index.forget(code)))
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
        execute = self._database.execute
        unfiled = [row for id_ in ids for row in execute(_UNFILED_ROW, (id_, code))]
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

    def _trim(self, new_rows: int) -> None:
        """Drop spent rows from the start of `tail`, after filing rooms that keep it too long.

        Much can come due together, and doing it all would stall play. So the work keeps pace with
        the new rows, and `tail` runs over meanwhile, by up to 16 rows for each room to be filed.
        """
        index = self._index
        for _ in range(math.ceil(new_rows / _NEW_ROWS_PER_FILING)):
            code = index.straggler()
            if code is None:
                break
            self._database.executemany(f"{_FILE} id = ?", zip(index.needed[code].ids))
            index.spend(code)
        cut = index.cut(at_most=new_rows * _DROPS_PER_NEW_ROW)
        self._database.execute("DELETE FROM tail WHERE id <= ?", (cut,))
