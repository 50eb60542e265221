"""A steady run: seat a crowd, offer claims at one rate, and measure a stretch of that."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Final

import psutil

from attrmatch_shared.engine.modes import MODES

from .crowd import Crowd, generate
from .meters import cpu_seconds, quantile_ms, resident_bytes, shed, show_progress
from .racer import OverloadedError, Racer
from .servers import Service

_SEATING_SECONDS: Final = 120
_SEATED_AT_ONCE: Final = 32
_TRY_AGAIN_AFTER: Final = 1.0
_STARTS_A_SECOND: Final = 500
_WARM_UP: Final = 3.0


@dataclass(frozen=True)
class Load:
    rooms: int
    racers: int  # In each room.
    rate: int  # Claims a second, over all rooms.
    seconds: float
    spectators: int = 0  # In each room.
    every_pick: bool = False  # Otherwise picks are sent only while somebody can see them.
    nuisance: Callable[[int], Coroutine[Any, Any, None]] | None = None  # Given the port.


@dataclass(frozen=True)
class Result:
    claims_per_second: float
    picks_per_claim: float
    picks_dropped: int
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

    def cells(self) -> dict[str, str]:
        in_redis = self.redis_cpu_us_per_claim
        return {
            "Claims/s": f"{self.claims_per_second:,.0f}",
            "Picks/claim": f"{self.picks_per_claim:.2f}",
            "Picks dropped": f"{self.picks_dropped:,.0f}",
            "CPU/claim, µs": f"{self.cpu_us_per_claim:,.0f}"
            + (f" + {in_redis:.0f} in Redis" if in_redis else ""),
            "p50, ms": f"{self.p50_ms:,.1f}",
            "p99, ms": f"{self.p99_ms:,.1f}",
            "KiB/socket": f"{self.kib_per_socket:.1f}",
            "Memory, MiB": f"{self.memory_mib:.0f}",
            "Start, s": f"{self.start_seconds:.2f}",
            "Server busy": f"{self.server_busy_percent:.0f}%",
            "Generator busy": f"{self.generator_busy_percent:.0f}%",
            "Drops": f"{self.drops:,.0f}",
        }


def play(service: Service, load: Load) -> Result:
    return generate(_play(service, load))


async def _play(service: Service, load: Load) -> Result:
    crowd = Crowd(service, every_pick=load.every_pick)
    idle_memory = resident_bytes(service.nodes)
    await start_races(crowd, load)
    await crowd.play(_WARM_UP)
    return await _measure(service, load, crowd, idle_memory)


async def start_races(crowd: Crowd, load: Load) -> None:
    """Seat the load's rooms, and wait until every racer has cards."""
    show_progress("seating")
    turns = asyncio.Semaphore(_SEATED_AT_ONCE)
    async with asyncio.timeout(_SEATING_SECONDS):
        rooms = (_fill_room(crowd, load, number, turns) for number in range(load.rooms))
        hosts = await asyncio.gather(*rooms)
    show_progress("warming up")
    for number, host in enumerate(hosts):
        asyncio.get_running_loop().call_later(number / _STARTS_A_SECOND, host.send_start)
    async with asyncio.timeout(_SEATING_SECONDS):
        await crowd.until_dealt()
    crowd.rate = load.rate


async def _fill_room(crowd: Crowd, load: Load, number: int, turns: asyncio.Semaphore) -> Racer:
    # First races differ in length, so that ends and rematches are spread out from the start.
    goal = 1 + number % MODES["full"].sure_sets if load.rooms > 1 else 0
    # A refused room keeps its turn while it waits, or refusals alone would keep the server full.
    async with turns:
        while True:
            try:
                return await crowd.fill_room(load.racers, load.spectators, goal)
            except OverloadedError:
                await asyncio.sleep(_TRY_AGAIN_AFTER)


async def _measure(service: Service, load: Load, crowd: Crowd, idle_memory: int) -> Result:
    tally = crowd.tally
    groups = (service.nodes, [service.redis] if service.redis else [], [psutil.Process()])
    shed_before = await shed(service)
    tally.verdicts, tally.sightings, tally.races, tally.picks = [], [], 0, 0
    nuisance = load.nuisance and asyncio.create_task(load.nuisance(service.ports[0]))
    cpu_before, started = [cpu_seconds(group) for group in groups], time.monotonic()
    while (left := started + load.seconds - time.monotonic()) > 0:
        show_progress(f"{left:.0f} s to go, {len(tally.verdicts):,} claims")
        await crowd.play(min(left, 1))
    nodes, redis, own = (cpu_seconds(g) - was for g, was in zip(groups, cpu_before, strict=True))
    seconds, claims = time.monotonic() - started, len(tally.verdicts)
    memory = resident_bytes(service.nodes)
    if nuisance and not nuisance.cancel():
        nuisance.result()  # It can only have ended by failing.
    picks_dropped = (await shed(service) - shed_before)["presence"]
    drops = await crowd.disperse()
    if not claims:
        raise RuntimeError("The server answered no claims.")

    verdicts, sightings = sorted(tally.verdicts), sorted(tally.sightings)
    return Result(
        claims_per_second=claims / seconds,
        picks_per_claim=tally.picks / claims,
        picks_dropped=picks_dropped,
        races_ended=tally.races,
        cpu_us_per_claim=nodes / claims * 1e6,
        redis_cpu_us_per_claim=redis / claims * 1e6,
        p50_ms=quantile_ms(verdicts, 0.5),
        p99_ms=quantile_ms(verdicts, 0.99),
        max_ms=quantile_ms(verdicts, 1),
        spectator_p50_ms=quantile_ms(sightings, 0.5),
        spectator_p99_ms=quantile_ms(sightings, 0.99),
        memory_mib=memory / 2**20,
        kib_per_socket=(memory - idle_memory) / len(crowd.sockets) / 2**10,
        start_seconds=service.start_seconds,
        server_busy_percent=100 * nodes / seconds,
        generator_busy_percent=100 * own / seconds,
        drops=drops,
    )
