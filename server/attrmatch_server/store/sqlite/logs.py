"""Room logs in SQLite: a row for each step, of which a room's first is its checkpoint."""

import json
from collections.abc import Sequence
from typing import Any, Final

import apsw

from ..base import Change
from .statements import execute_rows

_FROM: Final = "SELECT version, data FROM logs WHERE code = ? AND version >= ? ORDER BY version"
_VERSIONS: Final = """
SELECT json_group_object(value, (SELECT ifnull(max(version), 0) FROM logs WHERE code = value))
FROM json_each(?)
"""
_BROKEN: Final = """
SELECT code FROM logs GROUP BY code HAVING count(*) != max(version) - min(version) + 1
"""


def append_steps(database: apsw.Connection, changes: Sequence[Change]) -> list[bool]:
    """Inside a transaction, take each step whose log has its version. Says which were taken."""
    codes = json.dumps([change.code for change in changes])
    versions: dict[str, int] = json.loads(database.execute(_VERSIONS, (codes,)).get)
    replaced: list[tuple[str]] = []
    added: dict[str, list[tuple[str, int, bytes]]] = {}
    taken = []
    for change in changes:
        code = change.code
        taken.append(change.version == versions[code])
        if not taken[-1]:
            continue
        if change.kind != "entry":
            replaced.append((code,))
            added.pop(code, None)
        if change.kind == "close":
            versions[code] = 0
        else:
            versions[code] += 1
            added.setdefault(code, []).append((code, versions[code], change.data))
    execute_rows(database, "DELETE FROM logs WHERE code IN (VALUES {})", replaced)
    rows = [row for room in added.values() for row in room]
    execute_rows(database, "INSERT INTO logs VALUES {}", rows)
    return taken


def read_steps(database: apsw.Connection, code: str, after: int) -> list[Any]:
    """Versions and data from `after` on, or the whole log if it has no such version."""
    rows = database.execute(_FROM, (code, after)).fetchall()
    return rows or database.execute(_FROM, (code, 0)).fetchall()


def broken_logs(database: apsw.Connection) -> list[str]:
    return [f"The log of room {code!s} has steps missing." for (code,) in database.execute(_BROKEN)]
