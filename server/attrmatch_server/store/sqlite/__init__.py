"""The embedded store: one SQLite file, for one server."""

from .file import FILE_NAME
from .store import SqliteStore

__all__ = ["FILE_NAME", "SqliteStore"]
