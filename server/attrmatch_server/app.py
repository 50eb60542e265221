"""Putting a server together, and running it until a signal."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from .config import Config
from .live.clock import Clock
from .live.node import Node
from .live.session import Session
from .store.base import Store
from .transport.assets import Assets
from .transport.listener import Listener
from .transport.site import Site

_T = TypeVar("_T")


class Server(Node):
    def __init__(self, store: Store, config: Config, clock: Clock | None) -> None:
        super().__init__(store, config, clock)
        self.metrics, self.assets = self.services.metrics, Assets()
        site = Site(config, self.metrics, self.assets, lambda: self.services.health.ok)
        self.listener = Listener(
            config, self.metrics, site, lambda peer: Session(self, peer, self.assets.build)
        )


@asynccontextmanager
async def running(
    store: Store, config: Config, listener: socket.socket, clock: Clock | None = None
) -> AsyncIterator["Server"]:
    """A node serving on the listener for the length of the block."""
    node = Server(store, config, clock)
    port = node.listener
    try:
        await node.start()
        await port.open(listener)
        yield node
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
