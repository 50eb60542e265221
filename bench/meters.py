"""Readings of processes, metrics and delays, and the line that shows a run's progress."""

import sys
from collections import Counter
from collections.abc import Sequence

import psutil
from prometheus_client.parser import text_string_to_metric_families

from .our_clients import OurRacer
from .servers import METRICS_TOKEN, Service
from .wire import http


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """In user and kernel code, over all threads."""
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def resident_bytes(processes: Sequence[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)


async def shed(service: Service) -> Counter[str]:
    """What the nodes have turned away so far, as `presence` and `room`. Colyseus sheds nothing."""
    counts: Counter[str] = Counter()
    request = f"GET /metrics HTTP/1.0\r\nAuthorization: Bearer {METRICS_TOKEN}\r\n\r\n"
    for port in service.ports if service.racer is OurRacer else ():
        families = text_string_to_metric_families((await http(port, request)).decode())
        (counter,) = (family for family in families if family.name == "attribute_match_shed")
        counts.update({each.labels["what"]: round(each.value) for each in counter.samples})
    return counts


def quantile_ms(ordered: list[float], share: float) -> float:
    return 1000 * ordered[round(share * (len(ordered) - 1))] if ordered else 0.0


def show_progress(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K  {progress}\r", end="", file=sys.stderr, flush=True)
