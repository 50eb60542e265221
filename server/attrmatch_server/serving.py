"""Putting a server together, running it until a signal, and tuning the process for it."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Final, TypeVar

from .config import Config
from .live.clock import Clock
from .live.node import Node
from .net.assets import Assets
from .net.port import Port
from .store.base import Store
from .store.sqlite import SqliteStore

_T = TypeVar("_T")
_COLLECT_EVERY: Final = 0.1
_WORTH_COLLECTING: Final = 700  # More objects made than freed. Busy play alone swings by 500.
_WEIGH_EVERY: Final = 1.0
_BLOCKS_PER_SOCKET: Final = 300  # With plenty to spare over what a racer needs.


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


def tune_process(port: Port) -> None:
    """Allow many sockets, and keep garbage collection short for as long as this loop runs."""
    raise_socket_limit()
    gc.freeze()
    gc.disable()
    _collect_young_if_growing()
    _collect_all_if_bloated(port, sys.getallocatedblocks())


def _collect_young_if_growing() -> None:
    # Left to itself, the collector waits until every room has moved, then stops to walk them all.
    # Play frees as much as it makes and leaves no cycles, so its objects are set aside unwalked.
    if gc.get_count()[0] >= _WORTH_COLLECTING:
        gc.collect(0)
    gc.freeze()
    asyncio.get_running_loop().call_later(_COLLECT_EVERY, _collect_young_if_growing)


def _collect_all_if_bloated(port: Port, blocks: int) -> None:
    # A full collection walks every socket's objects, so it waits for growth they do not explain.
    if sys.getallocatedblocks() >= 2 * blocks + _BLOCKS_PER_SOCKET * len(port.visits):
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        blocks = sys.getallocatedblocks()
    asyncio.get_running_loop().call_later(_WEIGH_EVERY, _collect_all_if_bloated, port, blocks)


def raise_socket_limit() -> None:
    """Allow as many sockets as the system will."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(hard, 2**20) if hard > 0 else 10240, hard)
            )


def run(main: Coroutine[Any, Any, _T]) -> _T:
    """Run on uvloop where that is installed."""
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)
