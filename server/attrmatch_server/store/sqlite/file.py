"""Opening the SQLite file: its folder, its lock, its format and its schema.

SQLite comes from apsw, whose wheels carry their own. The system's may be older than 3.51.3, and
can then corrupt a file that one connection checkpoints while another commits.
"""

import logging
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Final

import apsw

from ..base import (
    FORMAT_VERSION,
    MIGRATING,
    Access,
    NeedsMigrationError,
    UnusableStoreError,
    newer_format,
    older_server,
)

log = logging.getLogger(__name__)

FILE_NAME: Final = "attribute-match.sqlite3"
_APPLICATION_ID: Final = int.from_bytes(b"AtMa")
TOUCH: Final = f"PRAGMA application_id = {_APPLICATION_ID}"
"""A write that changes nothing."""

# A move writes one small row, and the WAL gets the whole page that holds it.
_SCHEMA: Final = f"""
PRAGMA page_size = 2048;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS logs (
    code TEXT NOT NULL, version INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (code, version)
) WITHOUT ROWID;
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

_RAISE_FORMAT: Final = f"""
BEGIN IMMEDIATE;
INSERT OR IGNORE INTO maps VALUES ('{MIGRATING}', '', x'');
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

BUSY_MS: Final = 5000
"""How long a write waits for another process's, such as those of an import."""

CHECKPOINT_PAGES: Final = 10_000
"""The length at which SQLite copies its WAL into the main file. Writes wait meanwhile."""

# A commit is synced before it returns, and before any other connection can read it. On macOS only
# `fullfsync` gets past the drive's cache.
_FOR_WRITING: Final = f"""
PRAGMA fullfsync = ON;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES};
PRAGMA journal_size_limit = 67108864;
PRAGMA secure_delete = ON;
PRAGMA cache_size = -8192;
"""


def open_database(
    folder: Path, access: Access, stack: ExitStack, *, create: bool
) -> apsw.Connection:
    """The main connection. `stack` closes it, and keeps other servers out until then."""
    path = folder / FILE_NAME
    try:
        version = _format_of(path)
        if version is None and not create:
            raise UnusableStoreError(f"There is no data in {folder}. Name its folder with --data.")
        if access == "read":
            database = stack.enter_context(connect(path, read_only=True))
            is_marked = database.execute("SELECT 1 FROM maps WHERE key = ?", (MIGRATING,)).get
            if is_marked or version != FORMAT_VERSION:
                raise NeedsMigrationError
            return database

        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        is_old = version is not None and version < FORMAT_VERSION
        with ExitStack() as upgrading:
            if access == "serve" or is_old:
                lock = _lock_folder(folder, is_old=is_old)
                (stack if access == "serve" else upgrading).callback(lock.close)
            if not path.exists():
                path.touch(mode=0o600)
            database = stack.enter_context(connect(path))
            if version is None:
                database.execute(_SCHEMA)
            database.execute(_FOR_WRITING).fetchall()
            if is_old:
                _fold_tail(database)
                if version == 1:
                    _clear_free_pages(database)
                database.execute(_RAISE_FORMAT)
        if access == "serve":
            database.execute(TOUCH)  # Syncs whatever a killed server wrote and did not sync.
        else:
            database.execute("BEGIN IMMEDIATE; COMMIT")  # Fails now if the file is read-only.
    except (OSError, apsw.Error) as error:
        raise unusable(folder, error) from None
    return database


def connect(path: Path, *, read_only: bool = False) -> closing[apsw.Connection]:
    """A connection that has opened every file it will need, so no limit on those can stop it."""
    flags = apsw.SQLITE_OPEN_READONLY if read_only else apsw.SQLITE_OPEN_READWRITE
    database = apsw.Connection(str(path.absolute()), flags)
    try:
        database.set_busy_timeout(BUSY_MS)
        database.execute("PRAGMA temp_store = MEMORY; PRAGMA user_version").fetchall()
    except apsw.Error:
        database.close()
        raise
    return closing(database)


def unusable(folder: Path, error: Exception) -> UnusableStoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    if isinstance(error, apsw.CorruptError):
        return UnusableStoreError(f"{folder / FILE_NAME} is damaged: {cause}. Restore a backup.")
    return UnusableStoreError(
        f"Cannot keep data in {folder}: {cause}. Choose another folder with --data."
    )


def _fold_tail(database: apsw.Connection) -> None:
    """Formats 1 and 2 kept recent steps in a table of their own. This needs the folder's lock."""
    if database.table_exists("main", "tail"):
        with database:
            database.execute("""
                INSERT INTO logs SELECT code, version, data FROM tail
                WHERE version > (SELECT max(version) FROM logs WHERE code = tail.code) ORDER BY id;
                DROP TABLE tail
            """)


def _clear_free_pages(database: apsw.Connection) -> None:
    """A file of format 1 keeps deleted data in its free pages, where no scrub reaches it."""
    try:
        database.execute("PRAGMA temp_store = FILE; VACUUM")
        database.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
    except apsw.Error as error:
        log.warning("data deleted before this upgrade may still be in the file: %s", error)
    database.execute("PRAGMA temp_store = MEMORY")


def try_lock(path: Path, wait_ms: int = 0) -> apsw.Connection | None:
    """A lock that works on any system, and ends when it is closed or its process dies."""
    lock = apsw.Connection(str(path.absolute()))
    try:
        lock.set_busy_timeout(wait_ms)
        lock.execute("BEGIN EXCLUSIVE")
    except apsw.Error as error:
        lock.close()
        if not isinstance(error, apsw.BusyError):
            raise
        return None
    return lock


def _lock_folder(folder: Path, *, is_old: bool) -> apsw.Connection:
    """Keep servers out of the folder for as long as the result is open."""
    if lock := try_lock(folder / "server.lock", 2000):
        return lock
    if is_old:
        raise older_server(str(folder))
    raise UnusableStoreError(
        f"Another server is using {folder}. Stop it, or give this one its own --data folder."
    )


def _format_of(path: Path) -> int | None:
    """None if there is no schema yet. Refuses, without writing, a file that is not ours."""
    if not path.exists():
        return None
    with connect(path, read_only=True) as database:
        owner, version = database.pragma("application_id"), database.pragma("user_version")
        tables = database.execute("SELECT count(*) FROM sqlite_master").get
    if tables and owner != _APPLICATION_ID:
        raise UnusableStoreError(f"{path} is another program's database. Nothing was changed.")
    if version > FORMAT_VERSION:
        raise newer_format(str(path), version)
    return int(version) if tables else None
