"""The longest that the server's loop is held by a big race's end, review and challenge.

A class races through a Full deck. Then come four steps, one after another: the race ends, all open
its review, as many newcomers open a challenge made from it, and they all take it. A step's figure
is the slowest ping that bench/probe.py saw during it.
"""

import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from subprocess import PIPE
from typing import Final, TypeVar

from attrmatch_client import Client, Refused, RoomState
from attrmatch_shared.engine.formats import FORMATS, FormatName

from .crowd import generate
from .meters import resident_bytes, show_progress
from .servers import Service
from .wire import LOOPBACK

SERVER_OPTIONS: Final = ("--max-messages=10000",)  # For the probe.

_NEARLY_DEALT: Final = 12  # Cards left in the deck when the race's end starts to be measured.
_AFTERMATH: Final = 0.5  # A step includes this long after its last answer.
_SAMPLE_EVERY: Final = 0.01
_TIME_LIMIT: Final = 180
_T = TypeVar("_T")


@dataclass(frozen=True)
class Stall:
    """A step that the format does not offer is 0."""

    end_ms: float
    review_ms: float
    open_challenge_ms: float
    take_challenge_ms: float
    peak_memory_mib: float
    drops: int  # Requests refused.

    @property
    def longest_ms(self) -> float:
        return max(self.end_ms, self.review_ms, self.open_challenge_ms, self.take_challenge_ms)

    def cells(self) -> dict[str, str]:
        steps = {
            "Race ends, ms": self.end_ms,
            "Review, ms": self.review_ms,
            "Open challenge, ms": self.open_challenge_ms,
            "Take challenge, ms": self.take_challenge_ms,
        }
        cells = {name: f"{ms:,.1f}" if ms else "not offered" for name, ms in steps.items()}
        return cells | {"Peak memory, MiB": f"{self.peak_memory_mib:.0f}", "Drops": f"{self.drops}"}


@dataclass
class Steps:
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)
    slowest_ms: dict[str, float] = field(default_factory=dict)
    cpu_ms: dict[str, float] = field(default_factory=dict)

    async def take(self, service: Service, name: str, work: Awaitable[_T]) -> _T:
        """Note when a step ran, and the node's CPU time for it."""

        def cpu_ms() -> float:
            return 1000 * sum(service.nodes[0].cpu_times()[:2])

        show_progress(name)
        since, used = time.time(), cpu_ms()
        result = await work
        self.spans[name], self.cpu_ms[name] = (since, time.time()), cpu_ms() - used
        return result


@asynccontextmanager
async def probing(service: Service, steps: Steps) -> AsyncIterator[None]:
    """Ping throughout the block, then fill in the slowest ping of each step."""
    probe = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bench.probe", str(service.ports[0])),
        stdin=PIPE,
        stdout=PIPE,
        cwd=Path(__file__).parent.parent,
    )
    try:
        assert probe.stdout is not None
        await probe.stdout.readline()
        yield
    finally:
        assert probe.stdin is not None
        probe.stdin.close()
        output, _ = await probe.communicate()
    pings = json.loads(output)
    steps.slowest_ms = {
        step: 1000 * max(end - start for start, end in pings if start < until and end > since)
        for step, (since, until) in steps.spans.items()
    }


def stall(service: Service, format_: FormatName, people: int) -> Stall:
    return generate(_Run(service, people).play(format_))


class _Run:
    def __init__(self, service: Service, people: int) -> None:
        self._service = service
        self._people = people
        self._stack = AsyncExitStack()
        self._steps = Steps()
        self._peak_memory = self._refusals = 0

    async def play(self, format_: FormatName) -> Stall:
        async with asyncio.timeout(_TIME_LIMIT), self._stack:
            self._stack.callback(asyncio.create_task(self._sample_memory()).cancel)
            racers, newcomers = await self._connect(), await self._connect()
            await _race_almost_to_the_end(racers, format_)
            async with probing(self._service, self._steps):
                await self._take_steps(racers, newcomers)
        slowest = self._steps.slowest_ms
        return Stall(
            end_ms=slowest["end"],
            review_ms=slowest["review"],
            open_challenge_ms=slowest.get("open challenge", 0),
            take_challenge_ms=slowest.get("take challenge", 0),
            peak_memory_mib=self._peak_memory / 2**20,
            drops=self._refusals,
        )

    async def _take_steps(self, racers: Sequence[Client], newcomers: Sequence[Client]) -> None:
        host = racers[0]

        async def finish(racer: Client) -> None:
            while racer is host and racer.state.racing:
                await racer.claim(racer.state.sets()[0])
            await racer.until(lambda state: state.over)

        await self._step("end", racers, finish)
        assert host.state.race is not None
        replay = host.state.race.replay or ""
        await self._step("review", racers, lambda racer: racer.replay(replay))
        if (await host.replay(replay)).can_challenge:
            since = time.time()
            id_ = (await host.make_challenge(replay)).id
            await self._step("open challenge", newcomers, lambda each: each.challenge(id_), since)
            await self._step("take challenge", newcomers, lambda each: each.take_challenge(id_))

    async def _step(
        self,
        name: str,
        clients: Sequence[Client],
        act: Callable[[Client], Awaitable[object]],
        since: float | None = None,
    ) -> None:
        async def attempt(client: Client) -> None:
            try:
                await act(client)
            except Refused:
                self._refusals += 1

        show_progress(name)
        since = since or time.time()
        await asyncio.gather(*map(attempt, clients))
        await asyncio.sleep(_AFTERMATH)
        self._steps.spans[name] = (since, time.time())

    async def _connect(self) -> list[Client]:
        url = f"http://{LOOPBACK}:{self._service.ports[0]}"
        return [await self._stack.enter_async_context(Client(url)) for _ in range(self._people)]

    async def _sample_memory(self) -> None:
        while True:
            self._peak_memory = max(self._peak_memory, resident_bytes(self._service.nodes))
            await asyncio.sleep(_SAMPLE_EVERY)


async def _race_almost_to_the_end(racers: Sequence[Client], format_: FormatName) -> None:
    """Leave the race's last few sets to the host."""
    show_progress("racing")
    host, *guests = racers
    code = await host.create()
    await host.configure(mode="full", format=format_, goal=_longest_goal(format_))
    for guest in guests:
        await guest.join(code)
    await host.start()
    for racer in racers:
        await racer.until(lambda state: state.racing)

    async def play(racer: Client) -> None:
        while racer.state.racing and not (racer is host and _is_nearly_dealt(racer.state)):
            await racer.claim(racer.state.sets()[0])

    if not FORMATS[format_].shared:
        await asyncio.gather(*map(play, racers))
        return
    for step, racer in enumerate(cycle(guests)):
        await _catch_up(racer, step)
        await _catch_up(host, step)
        if _is_nearly_dealt(host.state):
            return
        await racer.claim(racer.state.sets()[0])


def _longest_goal(format_: FormatName) -> int:
    goals = FORMATS[format_].goals("full")
    return 0 if 0 in goals else max(goals)


def _is_nearly_dealt(state: RoomState) -> bool:
    return state.board is not None and state.board.deck <= _NEARLY_DEALT


async def _catch_up(racer: Client, step: int) -> None:
    await racer.until(lambda state: state.board and state.board.step >= step)
