"""A file layer under SQLite that knows what a power cut would leave. It can hold or fail syncs."""

import threading
from contextlib import contextmanager
from pathlib import Path

import apsw


class Disk(apsw.VFS):
    """Every connection that is opened inside its `with` block goes through it."""

    def __init__(self):
        self._usual = apsw.vfs_names()[0]
        super().__init__("test-disk", self._usual, makedefault=True)
        self.synced = {}  # Each file's bytes at its last sync, by name.
        self.syncs = []  # The thread and the flags of each.
        self.held = 0
        self.is_broken = False
        self.may_sync = threading.Event()
        self.may_sync.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unregister()
        apsw.set_default_vfs(self._usual)

    @contextmanager
    def holding_syncs(self):
        self.held = 0
        self.may_sync.clear()
        try:
            yield
        finally:
            self.may_sync.set()

    def after_power_cut(self, folder):
        """Fill a new folder with the files as they would be, without any unsynced write."""
        folder.mkdir()
        for name, data in self.synced.copy().items():
            (folder / name).write_bytes(data)
        return folder

    def xOpen(self, name, flags):  # noqa: N802
        return _File(self, name, flags)

    def xDelete(self, name, sync_folder):  # noqa: N802
        self.synced.pop(Path(name).name, None)
        super().xDelete(name, sync_folder)


class _File(apsw.VFSFile):
    def __init__(self, disk, name, flags):
        super().__init__(disk._usual, name, flags)
        self._disk = disk
        self._name = Path(name.filename() if isinstance(name, apsw.URIFilename) else name).name

    def xLock(self, level):  # noqa: N802
        try:
            super().xLock(level)
        except apsw.IOError:  # A read-only connection tries this as it closes. apsw would raise it.
            raise apsw.BusyError from None

    def xSync(self, flags):  # noqa: N802
        disk = self._disk
        disk.held += not disk.may_sync.is_set()
        assert disk.may_sync.wait(60)
        if disk.is_broken:
            raise apsw.IOError("the disk is broken")
        disk.syncs.append((threading.current_thread(), flags))
        disk.synced[self._name] = self.xRead(self.xFileSize(), 0)
