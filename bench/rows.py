"""What is measured, and the target that each figure is held to."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Final, NamedTuple

from . import servers
from .load import Load, Result
from .nuisance import flood_and_stall
from .servers import Service
from .stored import store_races

_FLAT: Final = 1.25
_SECONDS_BETWEEN_CLAIMS: Final = 5


class Case(NamedTuple):
    server: Callable[[], AbstractContextManager[Service]]
    load: Load


class Finding(NamedTuple):
    what: str
    figure: float
    at_most: float | None = None  # None is reported, with no target.


@dataclass(frozen=True)
class Row:
    summary: str
    cases: Mapping[str, Case]
    judge: Callable[..., list[Finding]]  # Given each case's result, in order.
    rounds: int = 1  # The cases take turns this many times, and each figure is their median.


def _versus(ours: Result, default: Result, _: Result) -> list[Finding]:
    return [
        Finding("CPU per claim, × default Colyseus", _ratio(ours, default, "cpu_us_per_claim"), 1),
        Finding("p99, × default Colyseus", _ratio(ours, default, "p99_ms"), 1),
        Finding("memory per racer, × default Colyseus", _ratio(ours, default, "kib_per_socket"), 1),
    ]


def _crowd(result: Result) -> list[Finding]:
    return [Finding("p99, ms", result.p99_ms, 20), Finding("drops", result.drops, 0)]


def _arena(result: Result) -> list[Finding]:
    return [
        Finding("racers' p99, ms", result.p99_ms, 25),
        Finding("spectators' p99 behind, ms", result.spectator_p99_ms, 300),
    ]


def _scaling(
    base: Result, rooms: Result, racers: Result, some_stored: Result, more_stored: Result
) -> list[Finding]:
    growths = {
        "rooms": (rooms, base),
        "racers per room": (racers, rooms),
        "stored races": (more_stored, some_stored),
    }
    costs = {
        "CPU per claim": "cpu_us_per_claim",
        "start-up time": "start_seconds",
        "memory per racer": "kib_per_socket",
    }
    return [
        Finding(f"{cost} with ten times the {growth}, ×", _ratio(*results, field), _FLAT)
        for growth, results in growths.items()
        for cost, field in costs.items()
    ]


def _redis(one_node: Result, two_nodes: Result) -> list[Finding]:
    return [
        Finding(
            f"racers that fill Redis's core, with {nodes}",
            round(_SECONDS_BETWEEN_CLAIMS * 1e6 / result.redis_cpu_us_per_claim, -3),
        )
        for nodes, result in (("one node", one_node), ("two nodes", two_nodes))
    ]


def _nuisance(alone: Result, beside: Result) -> list[Finding]:
    return [
        Finding("p99 added, ms", beside.p99_ms - alone.p99_ms, 5),
        Finding("memory added, MiB", beside.memory_mib - alone.memory_mib, 5),
    ]


def _ratio(result: Result, reference: Result, field: str) -> float:
    return float(getattr(result, field) / getattr(reference, field))


@contextmanager
def _with_stored_races(total: int) -> Iterator[Service]:
    with servers.scratch_folder() as data:
        asyncio.run(store_races(data, total))
        with servers.on_sqlite(data) as service:
            yield service


# A race takes about a minute at this pace, and its end costs more than its middle.
_BUSY: Final = Load(rooms=1000, racers=4, rate=2000, seconds=60)
_HALF: Final = Load(rooms=500, racers=4, rate=1000, seconds=20)
_QUARTER: Final = Load(rooms=250, racers=4, rate=500, seconds=20)
_SMALL: Final = Load(rooms=100, racers=4, rate=200, seconds=15)

ROWS: Final = {
    "versus": Row(
        "1,000 rooms of 4 at 2,000 claims a second, against Colyseus",
        {
            "Attribute Match": Case(servers.on_sqlite, _BUSY),
            "Colyseus": Case(servers.colyseus, _BUSY),
            "Colyseus, no patch timer": Case(partial(servers.colyseus, "--no-patch-timer"), _BUSY),
        },
        _versus,
        rounds=3,
    ),
    "crowd": Row(
        "10,000 racers, a claim each per 5 s, for 2 minutes",
        {"10,000 racers": Case(servers.on_sqlite, replace(_BUSY, rooms=2500, seconds=120))},
        _crowd,
    ),
    "arena": Row(
        "one room with 200 racers and 5,000 spectators",
        {
            "200 racers, 5,000 spectators": Case(
                servers.on_sqlite, Load(rooms=1, racers=200, rate=100, seconds=25, spectators=5000)
            )
        },
        _arena,
    ),
    "scaling": Row(
        "ten times the rooms, racers per room or stored races",
        {
            "100 rooms of 4": Case(servers.on_sqlite, _SMALL),
            "1,000 rooms of 4": Case(servers.on_sqlite, replace(_SMALL, rooms=1000, rate=2000)),
            "100 rooms of 40": Case(servers.on_sqlite, replace(_SMALL, racers=40, rate=2000)),
            "2,000 stored races": Case(partial(_with_stored_races, 2000), _HALF),
            "20,000 stored races": Case(partial(_with_stored_races, 20_000), _HALF),
        },
        _scaling,
    ),
    "redis": Row(
        "250 rooms of 4 on Redis, with one node and with two",
        {
            "Redis, one node": Case(partial(servers.on_redis, 1), _QUARTER),
            "Redis, two nodes": Case(partial(servers.on_redis, 2), _QUARTER),
        },
        _redis,
    ),
    "nuisance": Row(
        "500 rooms of 4, alone and beside a flooding client and a stalled reader",
        {
            "alone": Case(servers.on_sqlite, _HALF),
            "beside a flood and a stall": Case(
                servers.on_sqlite, replace(_HALF, nuisance=flood_and_stall)
            ),
        },
        _nuisance,
    ),
}
