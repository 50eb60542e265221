"""Writes as SQL. A statement takes many rows, since a thread waits for the GIL after each one."""

from collections.abc import Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import Final, TypeAlias

import apsw

from ..base import Put, Rank, Unrank, Write

_ROWS_PER_STATEMENT: Final = 500

_RANK: Final = "REPLACE INTO ranks VALUES {}"
_UNRANK: Final = "DELETE FROM ranks WHERE (key, member) IN (SELECT * FROM (VALUES {}))"
_PUT_ONCE: Final = "INSERT INTO maps VALUES {} ON CONFLICT (key, field) DO NOTHING"
_PUT: Final = _PUT_ONCE.replace("NOTHING", "UPDATE SET value = excluded.value")
_DROP_MAP: Final = "DELETE FROM maps WHERE key IN (VALUES {})"
_DROP_FIELD: Final = "DELETE FROM maps WHERE (key, field) IN (SELECT * FROM (VALUES {}))"

_Values: TypeAlias = tuple[str | bytes | int, ...]


def execute_rows(database: apsw.Connection, query: str, rows: Sequence[_Values]) -> None:
    """Run a query on all of the rows, which take the place of its `{}`."""
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        some = rows[start : start + _ROWS_PER_STATEMENT]
        blanks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        database.execute(query.format(blanks), tuple(chain.from_iterable(some)))


def write_indexes(database: apsw.Connection, writes: Sequence[Write]) -> None:
    for query, group in groupby(_rows(writes), itemgetter(0)):
        execute_rows(database, query, [row for _, row in group])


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
