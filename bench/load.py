"""One run: seat a crowd, offer it claims at a steady rate, and measure a stretch of that.

Claims fall due at random moments that do not depend on the server. Each is made by a racer chosen
at random from those who may claim, so a slow server meets the same load and shows its delay.
"""

import asyncio
import gc
import random
import sys
import time
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Final

import psutil
import uvloop

from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.timing import COUNTDOWN, SECOND

from .our_clients import Spectator
from .racer import Party, Racer, Tally
from .servers import Service
from .wire import Socket

_ENTERING_AT_ONCE: Final = 32
_SEATING_SECONDS: Final = 120
_STARTS_SPREAD_OVER: Final = 1.0
_WARM_UP: Final = 3.0
_LAST_VERDICTS_WITHIN: Final = 1.0
_TIMEKEEPERS_ONE_IN: Final = 50
_TRIES: Final = 100
_TICK: Final = 0.001


@dataclass(frozen=True)
class Load:
    rooms: int
    racers: int  # In each room.
    rate: int  # Claims a second, over all rooms.
    seconds: float
    spectators: int = 0  # In each room.
    nuisance: Callable[[int], Coroutine[Any, Any, None]] | None = None  # Given the port.


@dataclass(frozen=True)
class Result:
    claims_per_second: float
    races_ended: int
    cpu_us_per_claim: float
    redis_cpu_us_per_claim: float
    p50_ms: float
    p99_ms: float
    max_ms: float
    spectator_p50_ms: float
    spectator_p99_ms: float
    memory_mib: float
    kib_per_socket: float
    start_seconds: float
    server_busy_percent: float
    generator_busy_percent: float
    drops: int  # Sockets lost, requests refused and claims that got no verdict.


def play(service: Service, load: Load) -> Result:
    gc.disable()  # A pause here would be blamed on the server.
    try:
        return uvloop.run(_Run(service, load).play())
    finally:
        gc.enable()


class _Run:
    def __init__(self, service: Service, load: Load) -> None:
        self._service = service
        self._load = load
        self._tally = Tally()
        self._racers: list[Racer] = []
        self._sockets: list[Socket] = []
        self._ports = cycle(service.ports)
        self._door = asyncio.Semaphore(_ENTERING_AT_ONCE)
        self._arrivals = random.Random(0)
        self._next_due = 0.0

    async def play(self) -> Result:
        idle_memory = _memory(self._service.nodes)
        _report("seating")
        async with asyncio.timeout(_SEATING_SECONDS):
            hosts = await asyncio.gather(*map(self._fill_room, range(self._load.rooms)))
        _report("warming up")
        for number, host in enumerate(hosts):
            delay = _STARTS_SPREAD_OVER * number / len(hosts)
            asyncio.get_running_loop().call_later(delay, host.send_start)
        await asyncio.sleep(_STARTS_SPREAD_OVER + COUNTDOWN / SECOND)
        self._next_due = time.time()
        await self._offer_claims(_WARM_UP)
        result = await self._measure(idle_memory)
        for socket in self._sockets:
            socket.transport.abort()
        return result

    async def _fill_room(self, number: int) -> Racer:
        # First races differ in length, so that ends and rematches are spread out from the start.
        goal = 1 + number % MODES["full"].sure_sets if self._load.rooms > 1 else 0
        party = Party(self._tally, goal)
        async with self._door:
            for _ in range(self._load.racers):
                racer = self._service.racer(party)
                await racer.enter(next(self._ports))
                self._racers.append(racer)
                self._sockets.append(racer)
        await asyncio.gather(*(self._watch(party, n) for n in range(self._load.spectators)))
        return party.racers[1]

    async def _watch(self, party: Party, number: int) -> None:
        async with self._door:
            spectator = Spectator(party, keeps_time=number % _TIMEKEEPERS_ONE_IN == 0)
            await spectator.enter(next(self._ports))
            self._sockets.append(spectator)

    async def _offer_claims(self, seconds: float) -> None:
        until = time.time() + seconds
        while (now := time.time()) < until:
            while self._next_due <= now and (racer := self._ready_racer(now)):
                racer.claim(self._next_due)
                self._next_due += self._arrivals.expovariate(self._load.rate)
            await asyncio.sleep(_TICK)

    def _ready_racer(self, now: float) -> Racer | None:
        for _ in range(_TRIES):
            racer = random.choice(self._racers)
            if racer.ready_at <= now < racer.party.last_claim_by:
                return racer
        return None

    async def _measure(self, idle_memory: int) -> Result:
        service, load, tally = self._service, self._load, self._tally
        groups = (service.nodes, [service.redis] if service.redis else [], [psutil.Process()])
        tally.verdicts, tally.sightings, tally.races = [], [], 0
        nuisance = load.nuisance and asyncio.create_task(load.nuisance(service.ports[0]))
        cpu_before, started = [_cpu(group) for group in groups], time.monotonic()
        while (left := started + load.seconds - time.monotonic()) > 0:
            _report(f"{left:.0f} s to go, {len(tally.verdicts):,} claims")
            await self._offer_claims(min(left, 1))
        nodes, redis, own = (_cpu(g) - before for g, before in zip(groups, cpu_before, strict=True))
        seconds, claims = time.monotonic() - started, len(tally.verdicts)
        memory = _memory(service.nodes)
        if nuisance and not nuisance.cancel():
            nuisance.result()  # It can only have ended by failing.
        await asyncio.sleep(_LAST_VERDICTS_WITHIN)
        if not claims:
            raise RuntimeError("The server answered no claims.")

        unanswered = sum(racer.due is not None for racer in self._racers)
        verdicts, sightings = sorted(tally.verdicts), sorted(tally.sightings)
        return Result(
            claims_per_second=claims / seconds,
            races_ended=tally.races,
            cpu_us_per_claim=nodes / claims * 1e6,
            redis_cpu_us_per_claim=redis / claims * 1e6,
            p50_ms=_quantile_ms(verdicts, 0.5),
            p99_ms=_quantile_ms(verdicts, 0.99),
            max_ms=_quantile_ms(verdicts, 1),
            spectator_p50_ms=_quantile_ms(sightings, 0.5),
            spectator_p99_ms=_quantile_ms(sightings, 0.99),
            memory_mib=memory / 2**20,
            kib_per_socket=(memory - idle_memory) / len(self._sockets) / 2**10,
            start_seconds=service.start_seconds,
            server_busy_percent=100 * nodes / seconds,
            generator_busy_percent=100 * own / seconds,
            drops=sum(socket.lost for socket in self._sockets) + tally.refusals + unanswered,
        )


def _cpu(processes: Sequence[psutil.Process]) -> float:
    """Seconds in user and kernel code, over all threads."""
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _memory(processes: Sequence[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)


def _quantile_ms(ordered: list[float], share: float) -> float:
    return 1000 * ordered[round(share * (len(ordered) - 1))] if ordered else 0.0


def _report(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K  {progress}\r", end="", file=sys.stderr, flush=True)
