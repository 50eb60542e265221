"""Readings of processes and of delays, and the line that shows a run's progress."""

import sys
from collections.abc import Sequence

import psutil


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """In user and kernel code, over all threads."""
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def resident_bytes(processes: Sequence[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)


def quantile_ms(ordered: list[float], share: float) -> float:
    return 1000 * ordered[round(share * (len(ordered) - 1))] if ordered else 0.0


def show_progress(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K  {progress}\r", end="", file=sys.stderr, flush=True)
