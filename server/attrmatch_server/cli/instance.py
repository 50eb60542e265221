"""Keeping `start` to one server for a data folder, at the address that its host's browser knows.

Two locks decide which start serves. The *door* is held from a start's first look until its server
is ready and on record. The *seat* is held for as long as that server runs. So whoever has the door
and finds the seat taken can trust the record, and a killed server leaves nothing to clean up.
"""

import re
import socket
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Final

import msgspec

from .. import __version__
from ..store.sqlite.file import try_lock
from ..transport import addresses

FIRST_PORT: Final = 8000
_PORTS_TRIED: Final = 20
_PORTS_KEPT: Final = 10
_PAUSE: Final = 0.1
_TRIES_OF_USUAL_PORT: Final = 5


class Record(msgspec.Struct):
    """The latest start. Other releases read it, so only add to it."""

    version: str = ""
    port: int = 0
    starts: dict[int, int] = {}
    """How often each port has been used."""

    @property
    def ports(self) -> list[int]:
        """The most used first: a browser keeps its player by port, and has most at that one."""
        ranked = Counter(self.starts).most_common(_PORTS_KEPT)
        return [port for port, _ in ranked if 0 < port < 2**16]

    @property
    def is_older(self) -> bool:
        return _numbers(self.version) < _numbers(__version__)


class Instance(ExitStack):
    """One start's hold on a data folder, until the end of its block."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.record = Record()
        self._folder = folder
        self._file = folder / "start.json"
        self._door = self.enter_context(ExitStack())

    def claim(self) -> bool:
        """Whether this start is the one to serve. If not, `record` describes the one that does."""
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        while not (door := try_lock(self._folder / "starting.lock")):
            time.sleep(_PAUSE)
        self._door.enter_context(closing(door))
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self.record = msgspec.json.decode(self._file.read_bytes(), type=Record)
        if seat := try_lock(self._folder / "started.lock"):
            self.enter_context(closing(seat))
        else:
            self._door.close()
        return seat is not None

    def claim_when_free(self) -> bool:
        """Wait out an older release. False if another start has replaced it first."""
        while not self.claim():
            if not self.record.is_older:
                return False
            time.sleep(5 * _PAUSE)
        return True

    def bind(self, wanted: int | None) -> socket.socket:
        """The port that is asked for, else one that was used before, else any that is free."""
        known = [wanted] if wanted else self.record.ports
        # A server that was closed a moment ago may not have let go of its port yet.
        for port in known[:1] * _TRIES_OF_USUAL_PORT:
            if listener := _bind_if_free(port):
                return listener
            time.sleep(_PAUSE)
        for port in (*self.record.ports, *range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED)):
            if listener := _bind_if_free(port):
                return listener
        return addresses.bind("0.0.0.0", 0)

    def announce(self, port: int) -> None:
        """Put this server on record, and let in the starts that are waiting."""
        starts = Counter({each: self.record.starts[each] for each in self.record.ports})
        starts[port] += 1
        partial = self._file.with_suffix(".partial")
        partial.write_bytes(msgspec.json.encode(Record(__version__, port, dict(starts))))
        partial.replace(self._file)
        self._door.close()


def _bind_if_free(port: int) -> socket.socket | None:
    try:
        # Windows and macOS let a program keep loopback for itself, and the browser would reach it.
        addresses.bind("127.0.0.1", port).close()
        return addresses.bind("0.0.0.0", port)
    except addresses.CannotListenError:
        return None


def _numbers(version: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", version)]
