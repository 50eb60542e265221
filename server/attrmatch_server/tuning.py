"""Tuning the process for many sockets: its limit on them, garbage collection and page size."""

import asyncio
import gc
import sys
from contextlib import suppress
from typing import Final

from . import huge_pages
from .net.port import Port

_COLLECT_EVERY: Final = 0.1
_WORTH_COLLECTING: Final = 700  # More objects made than freed. Busy play alone swings by 500.
_WEIGH_EVERY: Final = 1.0
_BLOCKS_PER_SOCKET: Final = 300  # With plenty to spare over what a racer needs.
_REPAGE_EVERY: Final = 5.0
_SOCKETS_WORTH_REPAGING: Final = 1000


def tune_process(port: Port) -> None:
    """Allow many sockets, and keep their memory cheap for as long as this loop runs."""
    raise_socket_limit()
    gc.freeze()
    gc.disable()
    _collect_young_if_growing()
    _collect_all_if_bloated(port, sys.getallocatedblocks())
    if huge_pages.are_given_on_request():
        _repage_if_crowded(port)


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


def _repage_if_crowded(port: Port) -> None:
    loop = asyncio.get_running_loop()
    if len(port.visits) >= _SOCKETS_WORTH_REPAGING:
        loop.run_in_executor(None, huge_pages.request)
    loop.call_later(_REPAGE_EVERY, _repage_if_crowded, port)


def raise_socket_limit() -> None:
    """Allow as many sockets as the system will."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(hard, 2**20) if hard > 0 else 10240, hard)
            )
