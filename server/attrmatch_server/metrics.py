"""What a node reports to Prometheus."""

import os
import time
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Durations(Collector):
    """A histogram for one thread. The library's own takes two locks for every move."""

    def __init__(self, name: str, meaning: str) -> None:
        self._name = name
        self._meaning = meaning
        self._counts = [0] * (len(_SECONDS) + 1)
        self._sum = 0.0
        self._created = time.time()

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._sum += seconds

    def collect(self) -> Iterator[HistogramMetricFamily]:
        bounds = map(floatToGoString, (*_SECONDS, float("inf")))
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        family = HistogramMetricFamily(self._name, self._meaning, buckets, self._sum)
        # The library's own series heed this.
        if os.getenv("PROMETHEUS_DISABLE_CREATED_SERIES", "").lower() not in ("true", "1", "t"):
            family.add_sample(f"{self._name}_created", {}, self._created)
        yield family


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"attribute_match_{name}", meaning, registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"attribute_match_{name}", meaning, labels, registry=registry)

        self.sockets = gauge("sockets", "Open sockets.")
        self.rooms = gauge("rooms", "Rooms loaded on this node.")
        self.store_up = gauge("store_up", "1 while the store takes writes.")
        self.races = counter("races", "Races and solo rounds ended by this node.")
        self.conflicts = counter(
            "conflicts", "Decisions made again because another node was first."
        )
        self.room_errors = counter("room_errors", "Bugs and unreadable logs, each in one room.")
        self.refusals = counter("refusals", "Messages refused.", "code")
        self.cut_offs = counter("cut_offs", "Sockets refused or ended by a limit.", "limit")
        self.command_seconds = Durations(
            "attribute_match_command_seconds", "Time to decide, store and tell one step of a room."
        )
        registry.register(self.command_seconds)
