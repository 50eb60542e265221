"""Twice the load that a node can carry, arriving room by room.

The capacity is measured on a first server, by raising the rate of claims in steps until it falls
behind. On a fresh one, rooms then arrive at an even pace, each bringing its own claims, until twice
that capacity has been offered. A room that is turned away stays away.
"""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import Final, NamedTuple

import psutil

from attrmatch_shared.engine.timing import COUNTDOWN, SECOND

from . import servers
from .crowd import Crowd, generate
from .load import Load, start_races
from .meters import cpu_seconds, quantile_ms, shed, show_progress
from .racer import OverloadedError
from .servers import Service

_RACERS: Final = 4
_CLAIMS_PER_ROOM: Final = 2  # A second, as in `versus`.
_STEP: Final = Load(rooms=1500, racers=_RACERS, rate=500, seconds=1.5)  # The first one.
_GROWTH: Final = 1.2
_BEHIND_MS: Final = 250  # A median delay like this is a queue that the server cannot clear.
_LAST_STRETCH: Final = 10.0  # Played on after the last room has arrived.
_SCRAPE_EVERY: Final = 0.5


@dataclass(frozen=True)
class Overload:
    capacity: float  # Claims a second.
    capacity_server_busy_percent: float
    capacity_generator_busy_percent: float
    rooms_admitted: int
    rooms_refused: int
    rooms_refused_before_a_pick_dropped: int
    picks_sent: int
    picks_dropped: int
    p50_ms: float
    p99_ms: float
    claims_per_second: float  # This and the two below are of the last stretch.
    server_busy_percent: float
    generator_busy_percent: float
    drops: int

    def cells(self) -> dict[str, str]:
        return {
            "Capacity, claims/s": f"{self.capacity:,.0f}",
            "Rooms admitted": f"{self.rooms_admitted:,.0f}",
            "Rooms refused": f"{self.rooms_refused:,.0f}",
            "Picks dropped": f"{self.picks_dropped:,.0f} of {self.picks_sent:,.0f}",
            "p50, ms": f"{self.p50_ms:,.1f}",
            "p99, ms": f"{self.p99_ms:,.1f}",
            "Claims/s at the end": f"{self.claims_per_second:,.0f}",
            "Server busy": f"{self.server_busy_percent:.0f}%",
            "Generator busy": f"{self.generator_busy_percent:.0f}%",
            "Drops": f"{self.drops:,.0f}",
        }


class _Stretch(NamedTuple):
    claims_per_second: float
    p50_ms: float
    server_busy_percent: float
    generator_busy_percent: float


def overload(seconds: float) -> Overload:
    """Rooms arrive over this many seconds."""
    with servers.on_sqlite() as service:
        saturated = generate(_find_capacity(service))
    with servers.on_sqlite() as service:
        return generate(_Run(service).play(saturated, seconds))


async def _find_capacity(service: Service) -> _Stretch:
    """The last step, the second in a row to fall behind, with the best rate of any step."""
    crowd = Crowd(service, every_pick=True)
    await start_races(crowd, _STEP)
    steps: list[_Stretch] = []
    while len(steps) < 2 or not all(step.p50_ms > _BEHIND_MS for step in steps[-2:]):
        show_progress(f"offering {crowd.rate:,.0f} claims a second")
        steps.append(await _measure(service, crowd, _STEP.seconds))
        crowd.rate *= _GROWTH
    await crowd.disperse()
    capacity = max(step.claims_per_second for step in steps)
    if not capacity:
        raise RuntimeError("The server answered no claims.")
    return steps[-1]._replace(claims_per_second=capacity)


async def _measure(service: Service, crowd: Crowd, seconds: float) -> _Stretch:
    groups = (service.nodes, [psutil.Process()])
    before, earlier_claims = [cpu_seconds(group) for group in groups], len(crowd.tally.verdicts)
    started = time.monotonic()
    await crowd.play(seconds)
    took = time.monotonic() - started
    node, own = (cpu_seconds(g) - was for g, was in zip(groups, before, strict=True))
    verdicts = sorted(crowd.tally.verdicts[earlier_claims:])
    p50_ms = quantile_ms(verdicts, 0.5) if verdicts else math.inf
    return _Stretch(len(verdicts) / took, p50_ms, 100 * node / took, 100 * own / took)


class _Run:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._crowd = Crowd(service, every_pick=True)
        self._admitted = self._refused = 0
        self._picks_dropped = self._refused_too_soon = 0

    async def play(self, saturated: _Stretch, seconds: float) -> Overload:
        crowd, tally = self._crowd, self._crowd.tally
        rooms = round(2 * saturated.claims_per_second / _CLAIMS_PER_ROOM)
        async with asyncio.TaskGroup() as tasks:
            scraping = tasks.create_task(self._keep_scraping())
            playing = tasks.create_task(crowd.play(seconds))
            started, arrivals = time.monotonic(), []
            for number in range(rooms):
                await asyncio.sleep(started + seconds * number / rooms - time.monotonic())
                arrivals.append(tasks.create_task(self._arrive()))
            await playing
            last = await _measure(self._service, crowd, _LAST_STRETCH)
            # A room still waiting for an answer was neither admitted nor given a reason.
            left_waiting = sum(arrival.cancel() for arrival in arrivals)
            scraping.cancel()
        await self._scrape()
        drops = await crowd.disperse()

        verdicts = sorted(tally.verdicts)
        return Overload(
            capacity=saturated.claims_per_second,
            capacity_server_busy_percent=saturated.server_busy_percent,
            capacity_generator_busy_percent=saturated.generator_busy_percent,
            rooms_admitted=self._admitted,
            rooms_refused=self._refused,
            rooms_refused_before_a_pick_dropped=self._refused_too_soon,
            picks_sent=tally.picks,
            picks_dropped=self._picks_dropped,
            p50_ms=quantile_ms(verdicts, 0.5),
            p99_ms=quantile_ms(verdicts, 0.99),
            claims_per_second=last.claims_per_second,
            server_busy_percent=last.server_busy_percent,
            generator_busy_percent=last.generator_busy_percent,
            drops=drops + left_waiting,
        )

    async def _arrive(self) -> None:
        try:
            host = await self._crowd.fill_room(_RACERS)
        except OverloadedError:
            self._refused += 1
            return
        self._admitted += 1
        host.send_start()
        asyncio.get_running_loop().call_later(COUNTDOWN / SECOND, self._add_room_to_rate)

    def _add_room_to_rate(self) -> None:
        self._crowd.rate += _CLAIMS_PER_ROOM

    async def _keep_scraping(self) -> None:
        while True:
            await self._scrape()
            show_progress(f"{self._admitted:,} rooms admitted, {self._refused:,} refused")
            await asyncio.sleep(_SCRAPE_EVERY)

    async def _scrape(self) -> None:
        counts = await shed(self._service)
        self._picks_dropped = counts["presence"]
        if not self._picks_dropped:
            self._refused_too_soon = counts["room"]
