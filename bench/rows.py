"""What is measured, and the target that each figure is held to."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Final, NamedTuple, Protocol, TypeAlias

from attrmatch_shared.engine.formats import FORMATS, FormatName

from . import servers
from .load import Load, Result, play
from .nuisance import flood_and_stall
from .overload import Overload, overload
from .servers import Service
from .stall import SERVER_OPTIONS, Stall, stall
from .stored import store_kept_rooms, store_races
from .term import ClassTerm, class_term
from .veterans import Veterans, veterans

_FLAT: Final = 1.25
_SECONDS_BETWEEN_CLAIMS: Final = 5
_CLASS: Final = 200


class Figures(Protocol):
    """What one run measured: a dataclass of numbers."""

    def cells(self) -> dict[str, str]:
        """Its line in a table, by column."""


Server: TypeAlias = Callable[..., AbstractContextManager[Service]]
Case: TypeAlias = Callable[[float | None], Figures]  # Given `--seconds`, makes one run.


class Finding(NamedTuple):
    """A figure with neither bound is only reported."""

    what: str
    figure: float
    at_most: float | None = None
    at_least: float | None = None


@dataclass(frozen=True)
class Row:
    summary: str
    cases: Mapping[str, Case]
    judge: Callable[..., list[Finding]]  # Given each case's figures, in order.
    rounds: int = 1  # The cases take turns this many times, and each figure is their median.


def _steady(server: Server, load: Load) -> Case:
    def run(seconds: float | None) -> Result:
        with server() as service:
            return play(service, replace(load, seconds=seconds or load.seconds))

    return run


def _big_race(server: Server, format_: FormatName) -> Case:
    def run(_: float | None) -> Stall:
        with server(*SERVER_OPTIONS) as service:
            return stall(service, format_, _CLASS)

    return run


def _long_history(server: Server, rounds: int) -> Case:
    def run(_: float | None) -> Veterans:
        with server(*SERVER_OPTIONS) as service:
            return veterans(service, rounds)

    return run


def _long_term(server: Server, copies: int) -> Case:
    def run(_: float | None) -> ClassTerm:
        with server(*SERVER_OPTIONS) as service:
            return class_term(service, copies)

    return run


def _versus(ours: Result, rival: Result, seen_picks: Result) -> list[Finding]:
    return [
        Finding("CPU per claim, × Colyseus", _ratio(ours, rival, "cpu_us_per_claim"), 1.1),
        Finding("p50, with the sync, ms", ours.p50_ms, 5),
        Finding("p99, × Colyseus", _ratio(ours, rival, "p99_ms"), 0.33),
        Finding("memory per racer, × Colyseus", _ratio(ours, rival, "kib_per_socket"), 0.5),
        Finding("Attribute Match busy, %", ours.server_busy_percent, 75),
        Finding("Colyseus busy, %", rival.server_busy_percent, 75),
        # A server that shed picks would have done less work than its rival.
        Finding("picks dropped", ours.picks_dropped, 0),
        Finding(
            "CPU per claim with only the picks that are seen, × with every pick",
            _ratio(seen_picks, ours, "cpu_us_per_claim"),
        ),
    ]


def _overload(run: Overload) -> list[Finding]:
    return [
        Finding("p99 of races under way, ms", run.p99_ms, 250),
        Finding("drops", run.drops, 0),
        Finding("picks dropped", run.picks_dropped, at_least=1),
        Finding("rooms refused", run.rooms_refused, at_least=1),
        Finding(
            "rooms refused before any pick dropped", run.rooms_refused_before_a_pick_dropped, 0
        ),
        # Below this, what was measured is the generator's capacity.
        Finding("server busy at capacity, %", run.capacity_server_busy_percent, at_least=90),
    ]


def _stall(*runs: Stall | Veterans | ClassTerm) -> list[Finding]:
    races = [run for run in runs if isinstance(run, Stall)]
    histories = [run for run in runs if isinstance(run, Veterans)]
    growth = max(
        getattr(more, cost) / getattr(fewer, cost)
        for fewer, more in zip(histories[::2], histories[1::2], strict=True)
        for cost in ("link_cpu_ms", "erase_cpu_ms")
    )
    terms = [run for run in runs if isinstance(run, ClassTerm)]
    term_growth = max(
        more.page_cpu_ms / fewer.page_cpu_ms
        for fewer, more in zip(terms[::2], terms[1::2], strict=True)
    )
    return [
        Finding("longest stall, ms", max(run.longest_ms for run in races), 25),
        Finding("drops", sum(run.drops for run in races), 0),
        Finding("peak memory, MiB", max(run.peak_memory_mib for run in races)),
        Finding("longest stall of a history, ms", max(run.longest_ms for run in histories), 25),
        Finding("CPU to link or erase ten times the rounds, ×", growth, 10 * _FLAT),
        Finding("longest stall of a class's progress, ms", max(e.longest_ms for e in terms), 25),
        Finding("CPU for the progress of ten times the rounds, ×", term_growth, 10),
    ]


def _crowd(result: Result) -> list[Finding]:
    return [Finding("p99, ms", result.p99_ms, 25), Finding("drops", result.drops, 0)]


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
    costs = {"CPU per claim": "cpu_us_per_claim", "memory per racer": "kib_per_socket"}
    start_up = _ratio(more_stored, some_stored, "start_seconds")
    return [
        *(
            Finding(f"{cost} with ten times the {growth}, ×", _ratio(*results, field), _FLAT)
            for growth, results in growths.items()
            for cost, field in costs.items()
        ),
        Finding("start-up time with ten times the stored races, ×", start_up, _FLAT),
    ]


def _kept(none: Result, many: Result) -> list[Finding]:
    costs = {
        "CPU per claim": "cpu_us_per_claim",
        "memory": "memory_mib",
        "start-up time": "start_seconds",
    }
    return [
        Finding(f"{cost} beside 100,000 kept rooms, ×", _ratio(many, none, field), _FLAT)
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
def _with_past(
    fill: Callable[[Path, int], Coroutine[Any, Any, None]], total: int
) -> Iterator[Service]:
    with servers.scratch_folder() as data:
        asyncio.run(fill(data, total))
        with servers.on_sqlite(data=data) as service:
            yield service


_BUSY: Final = Load(rooms=500, racers=4, rate=1000, seconds=15)
# A race takes about a minute at this pace, and its end costs more than its middle.
_VERSUS: Final = replace(_BUSY, seconds=60, every_pick=True)
_CROWD: Final = Load(rooms=2500, racers=4, rate=2000, seconds=120)
_QUARTER: Final = replace(_BUSY, rooms=250, rate=500)
_SMALL: Final = replace(_BUSY, rooms=100, rate=200)
_STORES: Final[dict[str, Server]] = {"SQLite": servers.on_sqlite, "Redis": servers.on_redis}

ROWS: Final = {
    "versus": Row(
        "500 rooms of 4 at 1,000 claims a second with picks and pings, against Colyseus",
        {
            "Attribute Match": _steady(servers.on_sqlite, _VERSUS),
            "Colyseus": _steady(servers.colyseus, _VERSUS),
            "Attribute Match, only the picks that are seen": _steady(
                servers.on_sqlite, replace(_VERSUS, every_pick=False)
            ),
        },
        _versus,
        rounds=3,
    ),
    "overload": Row(
        "rooms of 4 arrive until twice the measured capacity has been offered",
        {"twice the capacity": lambda seconds: overload(seconds or 45)},
        _overload,
    ),
    "stall": Row(
        "a race of 200 ends, 10,000 rounds are linked and erased, and a class's progress opens",
        {
            f"{format_.title}, {store}": _big_race(server, name)
            for store, server in _STORES.items()
            for name, format_ in FORMATS.items()
            if not format_.partners  # Those seat fewer people.
        }
        | {
            f"{rounds:,} rounds, {store}": _long_history(server, rounds)
            for store, server in _STORES.items()
            for rounds in (1000, 10_000)
        }
        | {
            f"40 pupils, {6 * copies} rounds a week, {store}": _long_term(server, copies)
            for store, server in _STORES.items()
            for copies in (1, 10)
        },
        _stall,
    ),
    "crowd": Row(
        "10,000 racers, a claim each per 5 s, for 2 minutes",
        {"10,000 racers": _steady(servers.on_sqlite, _CROWD)},
        _crowd,
    ),
    "arena": Row(
        "one room with 200 racers and 5,000 spectators",
        {
            "200 racers, 5,000 spectators": _steady(
                servers.on_sqlite, Load(rooms=1, racers=200, rate=100, seconds=25, spectators=5000)
            )
        },
        _arena,
    ),
    "scaling": Row(
        "ten times the rooms, racers per room or stored races",
        {
            "100 rooms of 4": _steady(servers.on_sqlite, _SMALL),
            "1,000 rooms of 4": _steady(servers.on_sqlite, replace(_SMALL, rooms=1000, rate=2000)),
            "100 rooms of 40": _steady(servers.on_sqlite, replace(_SMALL, racers=40, rate=2000)),
            "2,000 stored races": _steady(partial(_with_past, store_races, 2000), _BUSY),
            "20,000 stored races": _steady(partial(_with_past, store_races, 20_000), _BUSY),
        },
        _scaling,
    ),
    "kept": Row(
        "500 rooms of 4, beside no kept room and beside 100,000 idle ones",
        {
            "no kept room": _steady(servers.on_sqlite, _BUSY),
            "100,000 kept rooms": _steady(partial(_with_past, store_kept_rooms, 100_000), _BUSY),
        },
        _kept,
    ),
    "redis": Row(
        "250 rooms of 4 on Redis, with one node and with two",
        {
            "Redis, one node": _steady(servers.on_redis, _QUARTER),
            "Redis, two nodes": _steady(partial(servers.on_redis, nodes=2), _QUARTER),
        },
        _redis,
    ),
    "nuisance": Row(
        "500 rooms of 4, alone and beside a flooding client and a stalled reader",
        {
            "alone": _steady(servers.on_sqlite, _BUSY),
            "beside a flood and a stall": _steady(
                servers.on_sqlite, replace(_BUSY, nuisance=flood_and_stall)
            ),
        },
        _nuisance,
    ),
}
