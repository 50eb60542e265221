"""Frames on their way out, written together at the end of a turn of the event loop.

Whatever one socket is sent in a turn becomes one write. Making the writes in one batch is also
cheaper than mixing system calls in with the game's work.
"""

import asyncio
from contextlib import suppress
from functools import lru_cache


class Outbox:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._unsent: dict[asyncio.Transport, bytes] = {}

    def add(self, transport: asyncio.Transport, frames: bytes) -> None:
        unsent = self._unsent
        if not unsent:
            self._loop.call_soon(self._write_all)
        unsent[transport] = unsent[transport] + frames if transport in unsent else frames

    def write_now(self, transport: asyncio.Transport, frames: bytes) -> None:
        """Write these, after any that are waiting for this socket."""
        if not transport.is_closing():
            transport.write(self._unsent.pop(transport, b"") + frames)

    def _write_all(self) -> None:
        unsent, self._unsent = self._unsent, {}
        for transport, frames in unsent.items():
            if not transport.is_closing():
                transport.write(frames)


def half_close(transport: asyncio.Transport) -> None:
    """Stop writing but keep reading: closing on unread data would lose what was written last."""
    if not transport.is_closing():
        with suppress(
            OSError
        ):  # The peer has reset the connection, and the loop has not noticed yet.
            transport.write_eof()


outbox_of = lru_cache(maxsize=1)(Outbox)
