"""The longest that the server's loop is held by a player with a long history.

Two players have that many rounds each. One downloads their first and last page, links to the other,
and erases both. A step's figures are the slowest ping during it, and the node's CPU time.
"""

import asyncio
from dataclasses import dataclass
from typing import Final

from attrmatch_client import Client
from attrmatch_client.connection import Connection
from attrmatch_shared.protocol.requests import GetData

from .crowd import generate
from .servers import Service
from .stall import Steps, probing
from .stored import store_rounds
from .wire import LOOPBACK

_TOKENS: Final = ("phone" * 5, "laptop" * 5)
_TIME_LIMIT: Final = 300


@dataclass(frozen=True)
class Veterans:
    download_ms: float
    link_ms: float
    erase_ms: float
    download_cpu_ms: float
    link_cpu_ms: float
    erase_cpu_ms: float

    @property
    def longest_ms(self) -> float:
        return max(self.download_ms, self.link_ms, self.erase_ms)

    def cells(self) -> dict[str, str]:
        figures = {
            "Download, ms": self.download_ms,
            "Link, ms": self.link_ms,
            "Erase, ms": self.erase_ms,
            "Download, CPU ms": self.download_cpu_ms,
            "Link, CPU ms": self.link_cpu_ms,
            "Erase, CPU ms": self.erase_cpu_ms,
        }
        return {name: f"{ms:,.1f}" for name, ms in figures.items()}


def veterans(service: Service, rounds: int) -> Veterans:
    return generate(_play(service, rounds))


async def _play(service: Service, rounds: int) -> Veterans:
    url, steps = f"http://{LOOPBACK}:{service.ports[0]}", Steps()
    async with asyncio.timeout(_TIME_LIMIT):
        await store_rounds(service.data, service.redis_url, _TOKENS, rounds)
        phone, laptop = (Client(url, token=token) for token in _TOKENS)
        async with phone, laptop, probing(service, steps):
            await steps.take(service, "download", _download_ends(url, rounds))
            await steps.take(service, "link", phone.use_link((await laptop.make_link()).secret))
            if (await phone.history()).total != 2 * rounds:
                raise RuntimeError("The link lost rounds.")
            await steps.take(service, "erase", phone.erase_data())
    return Veterans(*steps.slowest_ms.values(), *steps.cpu_ms.values())


async def _download_ends(url: str, rounds: int) -> None:
    """The pages between are like the first, and come at ten a second."""
    connection = Connection(url, _TOKENS[0], None, 0, lambda _: None)
    await connection.open()
    try:
        for offset in (0, rounds):
            await connection.ask(GetData(connection.next_seq(), offset))
    finally:
        await connection.close()
