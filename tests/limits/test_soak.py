"""Thousands of bad requests, bad frames and short connections leave nothing behind.

The collector is off throughout. A server collects rarely, so whatever only a collection would free
counts as left behind.
"""

import asyncio
import gc
import socket
import struct
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import uvloop
from websockets.frames import Close, Opcode

from attrmatch_server.transport.http import MAX_REQUEST_BYTES
from tests.support.raw import HEALTH_CHECK, UPGRADE_REQUEST, framed
from tests.support.service import Service, eventually

GREETED = UPGRADE_REQUEST + framed({"type": "hello", "protocol": 1})
ROUNDS = 200
KINDS = {
    "bad requests": [
        b"\x16\x03\x01\x02\x00",
        b"GET / HTTP/1.1\r\nno colon\r\n\r\n",
        b"GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nnot a size\r\n",
        b"GET /" + b"a" * MAX_REQUEST_BYTES,
        b"GET /ws HTTP/1.1\r\n\r\n",
        UPGRADE_REQUEST.replace(b"==", b"!"),
    ],
    "bad frames": [
        GREETED + b"\x83" + framed(b"x")[1:],
        GREETED + b"\x82\xff" + (2**40).to_bytes(8),
        GREETED + framed(b"text", Opcode.TEXT),
        GREETED + framed(b"\x03\xe8\xff", Opcode.CLOSE),
        GREETED + framed(b"not msgpack") + framed({"type": "claim", "seq": 1}),
    ],
    "short connections": [
        b"",
        HEALTH_CHECK * 2,
        HEALTH_CHECK[:-5],
        GREETED,
        GREETED + framed(Close(1000, "").serialize(), Opcode.CLOSE),
    ],
}


def send_each(port, streams, rounds):
    """On plain sockets, which make no garbage of their own. Every other round ends in resets."""
    for round_ in range(rounds):
        for stream in streams:
            with socket.create_connection(("127.0.0.1", port), 20) as connection:
                connection.sendall(stream)
                if round_ % 2:
                    linger = struct.pack("ii", 1, 0)
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                    continue
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_WR)
                    while connection.recv(65536):
                        pass


async def growth(folder, streams):
    """How many more objects of each type there are after the rounds."""
    async with Service(folder) as service:
        port = urlsplit(service.urls[0]).port

        async def objects_after(rounds):
            await asyncio.to_thread(send_each, port, streams, rounds)
            await eventually(lambda: not service.nodes[0].listener)
            return Counter(type(each).__name__ for each in gc.get_objects())

        before = await objects_after(11)
        return await objects_after(ROUNDS + 1) - before


@pytest.mark.parametrize("kind", KINDS)
def test_memory_stays_flat(tmp_path, kind, caplog):
    gc.collect()
    gc.disable()
    try:
        # The loop that `serve` uses. The standard one leaves cycles of its own for each socket.
        grown = uvloop.run(growth(tmp_path, KINDS[kind]))
    finally:
        gc.enable()
    assert grown.total() < ROUNDS, grown.most_common(10)
    assert caplog.text == ""
