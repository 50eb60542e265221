"""A connection with no client library in the way: any bytes out, and frames or responses back."""

import asyncio
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

import msgpack
from websockets.datastructures import Headers
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import Protocol, Side

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": "13",
}
UPGRADE_REQUEST = "\r\n".join(
    ["GET /ws HTTP/1.1", "Host: a", *map(": ".join, UPGRADE.items()), "", ""]
).encode()
HEALTH_CHECK = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"


class Reply(NamedTuple):
    status: int
    headers: Headers
    body: bytes


def framed(data, opcode=Opcode.BINARY, *, fin=True):
    payload = msgpack.packb(data) if isinstance(data, dict) else data
    return Frame(opcode, payload, fin).serialize(mask=True)


class Raw:
    def __init__(self, url, *, receive_buffer=None):
        self._address, self._receive_buffer = urlsplit(url), receive_buffer
        self._parser = Protocol(Side.CLIENT, max_size=None)
        self._frames = []

    async def __aenter__(self):
        plain = socket.socket()
        if self._receive_buffer:
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, self._receive_buffer)
        plain.setblocking(False)
        await asyncio.get_running_loop().sock_connect(plain, ("127.0.0.1", self._address.port))
        self.reader, self.writer = await asyncio.open_connection(sock=plain)
        return self

    async def __aexit__(self, *_):
        self.writer.transport.abort()

    async def request(self, path, headers=None, method="GET"):
        lines = [f"{k}: {v}" for k, v in {"Host": self._address.netloc, **(headers or {})}.items()]
        self.writer.write("\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode())
        return await self.reply(has_body=method != "HEAD")

    async def reply(self, *, has_body=True):
        first, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        status, headers = int(first.split()[1]), Headers(line.split(": ", 1) for line in lines)
        size = int(headers["Content-Length"]) if has_body and status not in (101, 304) else 0
        return Reply(status, headers, await self.reader.readexactly(size))

    async def upgrade(self, headers=None):
        return await self.request("/ws", UPGRADE | (headers or {}))

    async def greet(self, headers=None):
        assert (await self.upgrade(headers)).status == 101
        await self.ask({"type": "hello", "protocol": 1}, "welcome")

    def send(self, data, opcode=Opcode.BINARY, *, fin=True):
        self.writer.write(framed(data, opcode, fin=fin))

    async def frame(self, opcode):
        """The next frame of this kind. No ping is ever answered."""
        while True:
            while self._frames:
                if (frame := self._frames.pop(0)).opcode is opcode:
                    return frame
            data = await self.reader.read(65536)
            assert data, f"the connection ended before a {opcode.name} frame"
            self._parser.receive_data(data)
            self._frames = self._parser.events_received()

    async def event(self, *types):
        while True:
            event = msgpack.unpackb((await self.frame(Opcode.BINARY)).data)
            if event["type"] in types:
                return event

    async def ask(self, message, *types):
        self.send(message)
        return await self.event(*types)

    async def closing_words(self):
        return Close.parse((await self.frame(Opcode.CLOSE)).data)


async def fetch(url, path, headers=None, method="GET"):
    async with Raw(url) as raw:
        return await raw.request(path, headers, method)
