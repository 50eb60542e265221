"""The programs under test, each on a free loopback port and kept off the generator's core."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import psutil

from .colyseus_racer import ColyseusRacer
from .our_clients import OurRacer
from .racer import Racer
from .wire import LOOPBACK

CAN_PIN: Final = hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) > 1
_CORES: Final = sorted(os.sched_getaffinity(0)) if CAN_PIN else []
METRICS_TOKEN: Final = "bench"
_COLYSEUS: Final = Path(__file__).parent / "colyseus" / "server.js"
# All of the load comes from one address.
_RAISED_LIMITS: Final = [
    f"--max-{limit}=1000000" for limit in ("address-sockets", "connects", "new-rooms")
]


@dataclass
class Service:
    """What a load is played against."""

    racer: type[Racer]
    ports: list[int]
    nodes: list[psutil.Process]
    start_seconds: float
    redis: psutil.Process | None = None
    redis_url: str | None = None
    data: Path = Path()


def pin_generator() -> None:
    if CAN_PIN:
        os.sched_setaffinity(0, _CORES[:1])


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Beside this file, because the system's temporary folder is often not on a disk."""
    with TemporaryDirectory(prefix=".scratch-", dir=Path(__file__).parent) as folder:
        yield Path(folder)


@contextmanager
def on_sqlite(*options: str, data: Path | None = None) -> Iterator[Service]:
    with (
        scratch_folder() as fresh,
        _serving(OurRacer, [_serve("--data", data or fresh, *options)]) as service,
    ):
        service.data = data or fresh
        yield service


@contextmanager
def on_redis(*options: str, nodes: int = 1) -> Iterator[Service]:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    with scratch_folder() as folder:
        command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--dir", str(folder)]
        command += ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        with _running(command, place=nodes) as redis:
            _read_until(redis, "Ready to accept connections")
            url = f"redis://{LOOPBACK}:{port}"
            node = _serve("--redis", url, *options)
            with _serving(OurRacer, [node] * nodes) as service:
                service.redis, service.redis_url = psutil.Process(redis.pid), url
                yield service


@contextmanager
def colyseus() -> Iterator[Service]:
    with _serving(ColyseusRacer, [["node", str(_COLYSEUS)]]) as service:
        yield service


def _serve(*options: object) -> list[str]:
    command = [sys.executable, "-m", "attrmatch_server", "serve", "--port=0", "--log-level=warning"]
    return [*command, f"--metrics-token={METRICS_TOKEN}", *_RAISED_LIMITS, *map(str, options)]


@contextmanager
def _serving(racer: type[Racer], commands: Sequence[list[str]]) -> Iterator[Service]:
    with ExitStack() as stack:
        started = time.monotonic()
        nodes = [stack.enter_context(_running(each, place)) for place, each in enumerate(commands)]
        ports = [int(_read_until(node, " is at http").rpartition(":")[2]) for node in nodes]
        processes = [psutil.Process(node.pid) for node in nodes]
        yield Service(racer, ports, processes, time.monotonic() - started)


@contextmanager
def _running(command: list[str], place: int) -> Iterator[subprocess.Popen[str]]:
    """Run a program on the `place`th core that the generator leaves, going round if need be."""
    spare = _CORES[1:]
    pin = partial(os.sched_setaffinity, 0, [spare[place % len(spare)]]) if spare else None
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ATTRIBUTE_MATCH_")}
    environment["NODE_ENV"] = "production"
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment, preexec_fn=pin
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _read_until(process: subprocess.Popen[str], words: str) -> str:
    for line in process.stdout or ():
        if words in line:
            return line
    raise ChildProcessError(f"This ended before it was ready: {process.args!r}")
