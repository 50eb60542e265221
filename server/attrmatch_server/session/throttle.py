"""Spacing out costly requests, so that a class opening one review cannot hold up a move."""

import asyncio
from typing import Final

_AT_ONCE: Final = 2
_REST: Final = 0.001


class Throttle:
    """An async context that few are inside at once. Each rests on its way out, while moves run."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def __aenter__(self) -> None:
        await self._slots.acquire()

    async def __aexit__(self, *_: object) -> None:
        asyncio.get_running_loop().call_later(_REST, self._slots.release)
