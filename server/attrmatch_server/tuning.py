"""Preparing the process to hold many sockets."""

import gc
import sys
from contextlib import suppress


def tune_process() -> None:
    raise_socket_limit()
    # Objects made at start-up are never freed, so the collector need not scan them. Play leaves
    # almost no reference cycles, so collections, which pause the loop, can be rare.
    gc.freeze()
    gc.set_threshold(10_000, 100, 1000)


def raise_socket_limit() -> None:
    """Allow as many sockets as the system will."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(hard, 2**20) if hard > 0 else 10240, hard)
            )
