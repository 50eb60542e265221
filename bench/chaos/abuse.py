"""`python -m bench.chaos.abuse`: what a flooder or stalled readers cost another room."""

import asyncio
import multiprocessing
import socket
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import psutil
from websockets.frames import Frame, Opcode

from attrmatch_client import Client
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.base import Message
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, encode
from tests.support.processes import ServerProcess

_SECONDS: Final = 20
_UPGRADE: Final = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def _framed(message: Message) -> bytes:
    return Frame(Opcode.BINARY, encode(message)).serialize(mask=True)


def _greeted(port: int) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), timeout=2)
    connection.sendall(_UPGRADE)
    connection.recv(1024)
    connection.sendall(_framed(requests.Hello(PROTOCOL_VERSION)))
    return connection


def nobody(port: int) -> None:
    """The baseline."""


def flooder(port: int) -> None:
    """Sends as fast as it can, and connects again whenever it is cut off."""
    flood, until = _framed(requests.Ping(0)) * 5000, time.monotonic() + _SECONDS
    while time.monotonic() < until:
        with suppress(OSError), _greeted(port) as connection:
            while time.monotonic() < until:
                connection.sendall(flood)


def stalled_readers(port: int) -> None:
    """Twenty sockets that ask for a fresh table ten times a second, and never read."""
    with ExitStack() as stack:
        connections = [stack.enter_context(_greeted(port)) for _ in range(20)]
        for seq in range(10 * _SECONDS):
            for connection in connections:
                with suppress(OSError):
                    connection.sendall(_framed(requests.Solo(seq, "round", "full")))
            time.sleep(0.1)


async def _measure(server: ServerProcess, abuse: Callable[[int], None]) -> str:
    assert server.process is not None
    process, waits, memory = psutil.Process(server.process.pid), [], []
    abuser = multiprocessing.get_context("spawn").Process(target=abuse, args=[server.port])
    async with Client(server.url) as client:
        await client.create()
        abuser.start()
        for turn in range(20 * _SECONDS):
            asked = time.perf_counter()
            await client.ready(turn % 2 == 0)
            waits.append(1000 * (time.perf_counter() - asked))
            memory.append(process.memory_info().rss / 2**20)
            await asyncio.sleep(0.05)
    abuser.join()
    assert abuser.exitcode == 0
    median, p99 = statistics.median(waits), statistics.quantiles(waits, n=100)[-1]
    return f"median {median:.1f} ms, p99 {p99:.1f} ms, peak memory {max(memory):.0f} MiB"


def main() -> None:
    for abuse in (nobody, flooder, stalled_readers):
        with TemporaryDirectory() as folder, ServerProcess(Path(folder)) as server:
            print(f"{abuse.__name__}: {asyncio.run(_measure(server, abuse))}", flush=True)


if __name__ == "__main__":
    main()
