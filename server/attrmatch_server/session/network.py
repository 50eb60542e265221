"""A server on a local network: where phones can reach it today, and whether any has."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final
from urllib.parse import urlsplit

from attrmatch_shared.protocol.events import Network

_LOOK_EVERY: Final = 3.0
_LOOPBACK: Final = ("127.", "::/64")


class LocalNetwork:
    def __init__(self, find_url: Callable[[], str | None]) -> None:
        self.state = Network(find_url(), reached=False)
        self.on_change: list[Callable[[Network], None]] = []
        self._find_url = find_url

    def note_client(self, address: str) -> None:
        url = self.state.public_url
        if not url or self.state.reached or address.startswith(_LOOPBACK):
            return
        if address != urlsplit(url).hostname:
            self._change(Network(url, reached=True))

    async def follow(self) -> None:
        """A new lease or another Wi-Fi changes the address, and no system tells of it alike."""
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            with suppress(OSError):  # An adapter went away while it was read.
                url = await asyncio.to_thread(self._find_url)
                if url != self.state.public_url:
                    self._change(Network(url, reached=False))

    def _change(self, state: Network) -> None:
        self.state = state
        for tell in self.on_change:
            tell(state)
