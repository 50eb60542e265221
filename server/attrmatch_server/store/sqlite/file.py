"""Opening the SQLite file: its folder, its lock, its format and its schema."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Final

from ..base import FORMAT_VERSION, UnusableStoreError, newer_format

FILE_NAME: Final = "attribute-match.sqlite3"
_APPLICATION_ID: Final = int.from_bytes(b"AtMa")

# A move writes one small row, and the log gets the whole page that holds it.
_SCHEMA: Final = f"""
PRAGMA page_size = 2048;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS logs (
    code TEXT NOT NULL, version INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (code, version)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tail (
    id INTEGER PRIMARY KEY, code TEXT NOT NULL, version INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS maps (
    key TEXT NOT NULL, field TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (key, field)
);
CREATE TABLE IF NOT EXISTS ranks (
    key TEXT NOT NULL, member TEXT NOT NULL, score INTEGER NOT NULL,
    PRIMARY KEY (key, member)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS ranks_by_score ON ranks (key, score, member);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def open_database(folder: Path, *, create: bool) -> sqlite3.Connection:
    path = folder / FILE_NAME
    try:
        if not create and not path.exists():
            raise UnusableStoreError(f"There is no data in {folder}. Name its folder with --data.")
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        is_new = not path.exists() or _is_blank(path)
        database = sqlite3.connect(path, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise _unusable(folder, error) from None
    try:
        if is_new:
            database.executescript(_SCHEMA)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA secure_delete = FAST")
        database.executescript("BEGIN IMMEDIATE; COMMIT")  # Fails now if the file is read-only.
    except sqlite3.Error as error:
        database.close()
        raise _unusable(folder, error) from None
    return database


def lock_folder(folder: Path) -> sqlite3.Connection:
    """Keep other servers out of the folder for as long as the result is open, on any system."""
    lock = None
    try:
        lock = sqlite3.connect(folder / "server.lock", isolation_level=None, timeout=2)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if lock is not None:
            lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise _unusable(folder, error) from None
        raise UnusableStoreError(
            f"Another server is using {folder}. Stop it, or give this one its own --data folder."
        ) from None
    return lock


def _is_blank(path: Path) -> bool:
    """Whether the file has no schema yet. Refuses, without writing, one that is not ours."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        (owner,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        (tables,) = database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if tables and owner != _APPLICATION_ID:
        raise UnusableStoreError(f"{path} is another program's database. Nothing was changed.")
    if version > FORMAT_VERSION:
        raise newer_format(str(path), version)
    return not tables


def _unusable(folder: Path, error: Exception) -> UnusableStoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    return UnusableStoreError(
        f"Cannot keep data in {folder}: {cause}. Choose another folder with --data."
    )
