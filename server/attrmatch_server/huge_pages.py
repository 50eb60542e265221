"""Asking Linux to hold a big heap in huge pages.

A move touches about a hundred objects that lie far apart. Among thousands of rooms, each costs the
processor a walk of the page tables, unless the pages are 2 MiB and not 4 KiB. Many distributions
give those only to a program that asks, and Python does not.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Final

_POLICY: Final = Path("/sys/kernel/mm/transparent_hugepage/enabled")
_MAPS: Final = Path("/proc/self/maps")
_MADV_COLLAPSE: Final = 25  # Since Linux 6.1. Older ones refuse it, which does no harm.


def are_given_on_request() -> bool:
    """If not, the system gives them unasked, or its operator wants none, or it is not Linux."""
    try:
        return "[madvise]" in _POLICY.read_text()
    except OSError:
        return False


def request() -> None:
    """Takes about a millisecond for each 2 MiB that is new since the last time."""
    if madvise := _madvise():
        for start, end in heap_spans(_MAPS.read_text(errors="replace")):
            madvise(start, end - start, _MADV_COLLAPSE)


@cache  # Each lookup leaves a cycle behind.
def _madvise() -> Callable[[int, int, int], int] | None:
    try:
        import ctypes
    except ImportError:  # Python can be built without it.
        return None
    function = ctypes.CDLL(None).madvise
    function.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)
    return function


def heap_spans(maps: str) -> Iterator[tuple[int, int]]:
    """The addresses of what is private, writable and no file's."""
    for line in maps.splitlines():
        addresses, access, _, _, _, *name = line.split()
        if access == "rw-p" and name in ([], ["[heap]"]):
            start, end = addresses.split("-")
            yield int(start, 16), int(end, 16)
