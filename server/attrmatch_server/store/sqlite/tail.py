"""Finding a room's rows in SQLite's `tail`, which has no index of its own."""

from array import array
from bisect import bisect
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

import apsw
from msgspec import Struct

# Races that follow one another leave a dead row for each live one. The rest is for slow races.
_ROWS_PER_LIVE_ROW: Final = 4
SHORT_TAIL: Final = 30_000  # Up to here, nothing is worth flushing.
LONGEST_TAIL: Final = 400_000  # This bounds the work of flushing it all at once.

_Ids: TypeAlias = "array[int]"


class LiveRows(Struct, gc=False):
    """A room's rows since it last had a checkpoint or was flushed."""

    version: int  # Of the last.
    ids: _Ids


class TailIndex:
    """What a writer knows of a `tail` that it found empty, and that only it has added to."""

    def __init__(self) -> None:
        self.live: OrderedDict[str, LiveRows] = OrderedDict()  # In order of their first rows.
        self.last_id = 0
        self._dead: OrderedDict[str, _Ids] = OrderedDict()
        self._live_rows = self._cut = 0

    def add(self, code: str, version: int) -> int:
        """The id for a new row."""
        live = self.live.get(code)
        if live is None:
            live = self.live[code] = LiveRows(version, array("q"))
        self.last_id += 1
        self._live_rows += 1
        live.version = version
        live.ids.append(self.last_id)
        return self.last_id

    def ids_from(self, code: str, version: int) -> Sequence[int]:
        """A room's live rows from this version on, or all of them if it has yet to come."""
        live = self.live.get(code)
        if live is None:
            return ()
        wanted = live.version - version + 1
        return live.ids[-wanted:] if wanted > 0 else live.ids

    def retire(self, code: str) -> None:
        """The room's log no longer needs any of its rows."""
        if live := self.live.pop(code, None):
            self._live_rows -= len(live.ids)
            self._dead[code] = self.forget(code) + live.ids

    def forget(self, code: str) -> _Ids:
        """Stop keeping track of a room's dead rows, and return those not yet cut."""
        ids = self._dead.pop(code, array("q"))
        return ids[bisect(ids, self._cut) :]

    def room_to_flush(self) -> str | None:
        """The room with the oldest live row, if that keeps `tail` too long."""
        allowed = min(max(_ROWS_PER_LIVE_ROW * self._live_rows, SHORT_TAIL), LONGEST_TAIL)
        too_long = self.last_id - self._all_dead_up_to() > allowed
        return next(iter(self.live)) if too_long else None

    def cut(self, at_most: int) -> int:
        """Give up dead rows at the start. Returns the id up to which all may be deleted."""
        self._cut = min(self._cut + at_most, self._all_dead_up_to())
        while self._dead and next(iter(self._dead.values()))[-1] <= self._cut:
            self._dead.popitem(last=False)
        return self._cut

    def _all_dead_up_to(self) -> int:
        return next(iter(self.live.values())).ids[0] - 1 if self.live else self.last_id


class TailScan:
    """What a reader knows of a `tail` that another may write. It reads each row's code once."""

    def __init__(self, database: apsw.Connection) -> None:
        self._database = database
        self._ids: defaultdict[str, _Ids] = defaultdict(lambda: array("q"))
        self._last_row: tuple[int, str, int, bytes] | None = None

    def clear(self) -> None:
        self._ids.clear()
        self._last_row = None

    def ids_of(self, code: str) -> Sequence[int]:
        """Call this inside a transaction. Some of these rows may be dead, or gone."""
        execute: Callable[..., Any] = self._database.execute
        seen = self._last_row[0] if self._last_row else 0
        if execute("SELECT * FROM tail WHERE id = ?", (seen,)).get != self._last_row:
            # `tail` may have been emptied and its ids used again, but never for the very same row.
            self._ids.clear()
            seen = 0
        for id_, owner in execute("SELECT id, code FROM tail WHERE id > ? ORDER BY id", (seen,)):
            self._ids[owner].append(id_)
        self._last_row = execute("SELECT * FROM tail ORDER BY id DESC LIMIT 1").get
        return self._ids.get(code, ())
