"""Finding a room's rows in SQLite's `tail`, which has no index of its own."""

import sqlite3
from array import array
from bisect import bisect
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from typing import Final, TypeAlias

from msgspec import Struct

# Races that follow one another leave a spent row for each one needed. The rest is for slow races.
_ROWS_PER_NEEDED_ROW: Final = 4
SHORT_TAIL: Final = 30_000  # Up to here, nothing is worth filing.
LONGEST_TAIL: Final = 400_000  # This bounds the work of filing it all at once.

_Ids: TypeAlias = "array[int]"


class Stretch(Struct, gc=False):
    """A room's rows since it last had a checkpoint or was filed."""

    version: int  # Of the last.
    ids: _Ids


class TailIndex:
    """What a writer knows of a `tail` that it found empty, and that only it has added to."""

    def __init__(self) -> None:
        self.needed: OrderedDict[str, Stretch] = OrderedDict()  # In order of their first rows.
        self.last_id = 0
        self._spent: OrderedDict[str, _Ids] = OrderedDict()
        self._needed_rows = self._cut = 0

    def add(self, code: str, version: int) -> int:
        """The id for a new row."""
        stretch = self.needed.get(code)
        if stretch is None:
            stretch = self.needed[code] = Stretch(version, array("q"))
        self.last_id += 1
        self._needed_rows += 1
        stretch.version = version
        stretch.ids.append(self.last_id)
        return self.last_id

    def ids_from(self, code: str, version: int) -> Sequence[int]:
        """A room's needed rows from this version on, or all of them if it has yet to come."""
        stretch = self.needed.get(code)
        if stretch is None:
            return ()
        wanted = stretch.version - version + 1
        return stretch.ids[-wanted:] if wanted > 0 else stretch.ids

    def spend(self, code: str) -> None:
        """The room's log no longer needs any of its rows."""
        if stretch := self.needed.pop(code, None):
            self._needed_rows -= len(stretch.ids)
            self._spent[code] = self.forget(code) + stretch.ids

    def forget(self, code: str) -> _Ids:
        """Stop keeping track of a room's spent rows, and return those not yet cut."""
        ids = self._spent.pop(code, array("q"))
        return ids[bisect(ids, self._cut) :]

    def straggler(self) -> str | None:
        """The room with the oldest needed row, if that keeps `tail` too long."""
        allowed = min(max(_ROWS_PER_NEEDED_ROW * self._needed_rows, SHORT_TAIL), LONGEST_TAIL)
        too_long = self.last_id - self._all_spent_up_to() > allowed
        return next(iter(self.needed)) if too_long else None

    def cut(self, at_most: int) -> int:
        """Give up spent rows at the start. Returns the id up to which all may be deleted."""
        self._cut = min(self._cut + at_most, self._all_spent_up_to())
        while self._spent and next(iter(self._spent.values()))[-1] <= self._cut:
            self._spent.popitem(last=False)
        return self._cut

    def _all_spent_up_to(self) -> int:
        return next(iter(self.needed.values())).ids[0] - 1 if self.needed else self.last_id


class TailScan:
    """What a reader knows of a `tail` that another may write. It reads each row's code once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._ids: defaultdict[str, _Ids] = defaultdict(lambda: array("q"))
        self._last_row: tuple[int, str, int, bytes] | None = None

    def ids_of(self, code: str) -> Sequence[int]:
        """Call this inside a transaction. Some of these rows may be spent, or gone."""
        execute = self._database.execute
        seen = self._last_row[0] if self._last_row else 0
        if execute("SELECT * FROM tail WHERE id = ?", (seen,)).fetchone() != self._last_row:
            # `tail` may have been emptied and its ids used again, but never for the very same row.
            self._ids.clear()
            seen = 0
        for id_, owner in execute("SELECT id, code FROM tail WHERE id > ? ORDER BY id", (seen,)):
            self._ids[owner].append(id_)
        self._last_row = execute("SELECT * FROM tail ORDER BY id DESC LIMIT 1").fetchone()
        return self._ids.get(code, ())
