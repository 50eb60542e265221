"""A websocket client that does as little as it can, so that one core can drive thousands."""

import asyncio
from typing import Final, cast

from websockets.utils import apply_mask

LOOPBACK: Final = "127.0.0.1"

_BINARY, _CLOSE, _PING, _PONG = 0x82, 0x88, 0x89, 0x8A
_MASK: Final = b"mask"
_UPGRADE: Final = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: YXR0cmlidXRlLW1hdGNoIQ==\r\n\r\n"
)


def frame(payload: bytes, first_byte: int = _BINARY) -> bytes:
    """A client's frame, for a payload under 64 KiB."""
    size = len(payload)
    length = bytes((0x80 | size,)) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes((first_byte,)) + length + _MASK + apply_mask(payload, _MASK)


async def http(port: int, request: str) -> bytes:
    """Send an HTTP/1.0 request, and return the response's body."""
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    writer.write(request.encode())
    response = await reader.read()
    writer.close()
    return response.partition(b"\r\n\r\n")[2]


class Socket(asyncio.Protocol):
    """Answers pings and hands on messages. Neither server under test sends fragments."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.lost = False
        self._unread = b""
        self._upgraded: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    async def connect(self, port: int, path: str) -> None:
        await asyncio.get_running_loop().create_connection(lambda: self, LOOPBACK, port)
        self.transport.write(_UPGRADE.format(path=path).encode())
        status = await self._upgraded
        if b" 101 " not in status:
            raise ConnectionError(f"The server refused a websocket: {status.decode()}")

    def message_received(self, message: bytes) -> None:
        """Ignored, unless a subclass has a use for it."""

    def write(self, frames: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(frames)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost = True
        if not self._upgraded.done():
            self._upgraded.set_result(b"it hung up")

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded.done():
            head, ended, rest = data.partition(b"\r\n\r\n")
            if not ended:
                self._unread = data
                return
            self._upgraded.set_result(head.splitlines()[0])
            data = rest
        at, available = 0, len(data)
        while at + 2 <= available:
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > available:
                break
            kind, at = data[at], start + size
            if kind == _BINARY:
                self.message_received(data[start:at])
            elif kind == _PING:
                self.write(frame(data[start:at], _PONG))
            elif kind == _CLOSE:
                self.transport.close()
        self._unread = data[at:]
