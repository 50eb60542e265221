"""Spacing out costly requests, so that a class opening one review cannot hold up a move."""

import asyncio
from typing import Final

_REST: Final = 0.001


class Throttle:
    """An async context that one task is inside at a time, with a rest for moves between two."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def __aenter__(self) -> None:
        await self._lock.acquire()

    async def __aexit__(self, *_: object) -> None:
        asyncio.get_running_loop().call_later(_REST, self._lock.release)
