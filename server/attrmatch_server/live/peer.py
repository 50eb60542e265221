"""A client's socket as the live rooms see it, and the framing of what is written to it."""

import struct
from typing import Final, Protocol

from attrmatch_shared.protocol.codec import encode
from attrmatch_shared.protocol.events import Event


class Peer(Protocol):
    address: str

    def send(self, frames: bytes) -> None:
        """Write whole frames, or nothing if the socket has closed."""

    def close(self, code: int, reason: str) -> None: ...

    def measure(self) -> None:
        """Take a few fresh readings of the round trip."""


def frame(event: Event) -> bytes:
    """An event as a binary websocket frame. A server's are unmasked, so one serves everybody."""
    payload = encode(event)
    size = len(payload)
    return (_COMMON_HEADERS[size] if size < len(_COMMON_HEADERS) else _header(size)) + payload


def _header(size: int) -> bytes:
    if size < 126:
        return bytes((0x82, size))
    if size < 65536:
        return struct.pack("!BBH", 0x82, 126, size)
    return struct.pack("!BBQ", 0x82, 127, size)


_COMMON_HEADERS: Final = tuple(map(_header, range(512)))
