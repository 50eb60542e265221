"""Where the transport and the game meet: a client's socket, and whoever handles its messages."""

import struct
from typing import Final, Protocol

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.base import Event
from attrmatch_shared.protocol.codec import encode
from attrmatch_shared.refusals import Refused


class Peer(Protocol):
    """A client's socket, as the game sees it."""

    address: str

    def send(self, frames: bytes) -> None:
        """Write whole frames, or nothing if the socket has closed."""

    def close(self, code: int, reason: str) -> None: ...

    def measure(self) -> None:
        """Take a few fresh readings of the round trip."""


class Handler(Protocol):
    """The game's side of a socket, as the transport sees it."""

    player: str  # Empty until the client has said hello.

    def receive(self, data: bytes) -> None: ...

    def refuse_message(self, data: bytes, refusal: Refused) -> None:
        """Answer a message with an error instead of acting on it."""

    def measured(self, round_trip: Millis) -> None: ...

    def closed(self) -> None:
        """May be called more than once."""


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
