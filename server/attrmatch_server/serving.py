"""Putting a server together, and running it until a signal."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from .config import Config
from .live.clock import Clock
from .live.node import Node
from .net.assets import Assets
from .net.port import Port
from .store.base import Store
from .store.sqlite import SqliteStore

_T = TypeVar("_T")


@asynccontextmanager
async def open_store(
    data: Path, redis: str | None, *, serving: bool = False, create: bool = True
) -> AsyncIterator[Store]:
    store: Store
    if redis:
        from .store.redis import RedisStore  # Slow to import, and most servers never need it.

        store = await RedisStore.open(redis, create=create)
    else:
        store = SqliteStore(data, serving=serving, create=create)
    try:
        yield store
    finally:
        await store.close()


@asynccontextmanager
async def running(
    store: Store, config: Config, listener: socket.socket, clock: Clock | None = None
) -> AsyncIterator[Port]:
    """A node serving on the listener for the length of the block."""
    node = Node(store, config, clock)
    port = Port(node, Assets())
    try:
        await node.start()
        await port.open(listener)
        yield port
    finally:
        await port.close()
        await node.stop()


async def until_signalled(ready: Callable[[], None]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    ready()
    await stop.wait()


def run(main: Coroutine[Any, Any, _T]) -> _T:
    """Run on uvloop where that is installed."""
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)
