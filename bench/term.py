"""The longest that the server's loop is held by a class's progress page and its download.

A class of 40 has played for 40 weeks. A step's figures are the slowest ping during it, and the
node's CPU time.
"""

import asyncio
from dataclasses import dataclass
from typing import Final

from attrmatch_client import Client
from attrmatch_server.opening import open_store

from .crowd import generate
from .progress import Term
from .servers import Service
from .stall import Steps, probing
from .stored import store_term
from .wire import LOOPBACK

_PUPILS: Final = 40
_TERM: Final = Term(weeks=40, varied=True)
_TIME_LIMIT: Final = 300


@dataclass(frozen=True)
class ClassTerm:
    page_ms: float
    workbook_ms: float
    page_cpu_ms: float
    workbook_cpu_ms: float

    @property
    def longest_ms(self) -> float:
        return max(self.page_ms, self.workbook_ms)

    def cells(self) -> dict[str, str]:
        figures = {
            "Progress, ms": self.page_ms,
            "Workbook, ms": self.workbook_ms,
            "Progress, CPU ms": self.page_cpu_ms,
            "Workbook, CPU ms": self.workbook_cpu_ms,
        }
        return {name: f"{ms:,.1f}" for name, ms in figures.items()}


def class_term(service: Service, copies: int) -> ClassTerm:
    """With that many copies of each of the six rounds a week."""
    return generate(_open(service, copies))


async def _open(service: Service, copies: int) -> ClassTerm:
    url, steps = f"http://{LOOPBACK}:{service.ports[0]}", Steps()
    async with asyncio.timeout(_TIME_LIMIT), Client(url) as teacher:
        names = [f"Pupil {number}" for number in range(_PUPILS)]
        code = (await teacher.create_class("Year 5", names)).room.code
        async with open_store(service.data, service.redis_url) as store:
            rounds = await store_term(store, code, _TERM, copies)
        async with probing(service, steps):
            progress = await steps.take(service, "page", teacher.progress(code))
            await steps.take(service, "workbook", teacher.progress_xlsx(code))
    if sum(sum(pupil.rounds) for pupil in progress.pupils) != rounds:
        raise RuntimeError("The page left rounds out.")
    return ClassTerm(*steps.slowest_ms.values(), *steps.cpu_ms.values())
