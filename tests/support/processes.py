"""Real programs for the tests to talk to, each on a free loopback port and ended by its id."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import redis

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = (sys.executable, "-m", "attrmatch_server")
_T = TypeVar("_T")


def free_port() -> int:
    """One below the range that the system hands out, so that it stays free across a restart."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def wait_for(condition: Callable[[], _T], what: str, seconds: float = 30) -> _T:
    """Poll for something in another process, which offers no event to wait on."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def clean_environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not k.startswith("ATTRIBUTE_MATCH_")}


def reply_to(port: int, request: bytes) -> bytes:
    """The start of the reply, or nothing if the port is closed."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 10) as connection:
        connection.sendall(request)
        return connection.recv(100)
    return b""


class Process:
    process: subprocess.Popen[str] | None = None
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def start(self) -> None:
        raise NotImplementedError

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def stop(self) -> int:
        """Stop it as an operator would. Returns its exit code."""
        assert self.process is not None
        self.process.terminate()
        self.process.communicate(timeout=30)
        code, self.process = self.process.returncode, None
        return code

    def freeze(self) -> None:
        assert self.process is not None
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        assert self.process is not None
        self.process.send_signal(signal.SIGCONT)

    def fill_disk(self, full: bool = True) -> None:
        """Fail every write beyond the first kibibyte of any file. Linux only."""
        assert self.process is not None
        limit = 1024 if full else psutil.RLIM_INFINITY
        psutil.Process(self.process.pid).rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))

    def limit_files(self, limited: bool = True) -> None:
        """Let it open no more files or sockets. Those that it has keep working. Linux only."""
        assert self.process is not None
        process = psutil.Process(self.process.pid)
        _, most = process.rlimit(psutil.RLIMIT_NOFILE)
        process.rlimit(psutil.RLIMIT_NOFILE, (3 if limited else most, most))

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class RedisProcess(Process):
    """Never syncs its append-only file, unless `deployed` gives it the settings in deploy/."""

    def __init__(self, folder: Path, *options: str, deployed: bool = False) -> None:
        self.port = free_port()
        settings = folder / f"redis-{self.port}.conf"
        moved = {"dir /data": f'dir "{folder}"'}
        quick = f"appendonly yes\nappendfsync no\nappenddirname appendonly-{self.port}"
        settings.write_text(_edited("deploy/redis.conf", moved) if deployed else quick)
        self._command = [
            *("redis-server", str(settings), "--bind", "127.0.0.1", "--port", str(self.port)),
            *("--dir", str(folder), "--save", "", *options),
        ]

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def start(self) -> None:
        # Python ignores SIGXFSZ. Passing that on makes `fill_disk` an error, as a real one is.
        self.process = subprocess.Popen(
            self._command, stdout=subprocess.DEVNULL, text=True, restore_signals=False
        )
        wait_for(lambda: reply_to(self.port, b"PING\r\n")[:5] not in (b"", b"-LOAD"), "Redis")

    def command(self, *words: object) -> Any:
        with redis.Redis.from_url(self.url, protocol=2) as connection:
            return connection.execute_command(*words)

    def follow(self, primary: "RedisProcess") -> None:
        """Become its replica, and catch up."""
        primary.command("CONFIG", "SET", "repl-diskless-sync-delay", 0)
        self.command("REPLICAOF", "127.0.0.1", primary.port)
        wait_for(lambda: primary.replication().get("slave0", {}).get("state") == "online", "a copy")
        wait_for(lambda: self.replication()["master_link_status"] == "up", "a replica")
        saved = {"aof_rewrite_in_progress": 0, "aof_rewrite_scheduled": 0}.items()
        wait_for(lambda: self.command("INFO", "persistence").items() >= saved, "the copy's file")

    def fail_over(self) -> None:
        """Swap roles with its replica. Connections to it stay open."""
        self.command("FAILOVER")
        done = {"role": "slave", "master_failover_state": "no-failover"}.items()
        wait_for(lambda: self.replication().items() >= done, "a failover")

    def replication(self) -> Any:
        return self.command("INFO", "replication")


class ServerProcess(Process):
    """`attribute-match serve`. It keeps its port across restarts, and logs to `self.log`."""

    def __init__(
        self,
        folder: Path,
        *options: object,
        program: Sequence[str] = PROGRAM,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self.port = free_port()
        self.data = folder / "data"
        self.log = folder / f"server-{self.port}.log"
        self._command = [*program, "serve", "--data", str(self.data), *map(str, options)]
        self._variables = variables or {}
        self._folder = folder

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=self._folder,
                env={**clean_environment(), **self._variables},
            )
        probe = b"GET /healthz HTTP/1.1\r\n\r\n"
        wait_for(lambda: reply_to(self.port, probe) or process.poll() is not None, "a node", 60)
        assert process.poll() is None, self.log.read_text()

    def is_ready(self) -> bool:
        return reply_to(self.port, b"GET /readyz HTTP/1.1\r\n\r\n").startswith(b"HTTP/1.1 200")


class NginxProcess(Process):
    """deploy/nginx.conf, with the addresses and the folder changed, and any other `edits`."""

    def __init__(
        self, folder: Path, nodes: Sequence[Process], edits: Mapping[str, str] | None = None
    ) -> None:
        self.port = free_port()
        self._file = folder / "nginx.conf"
        places = {f"node{n}:8000": f"127.0.0.1:{node.port}" for n, node in enumerate(nodes, 1)}
        places |= {"listen 8080": f"listen 127.0.0.1:{self.port}", "/tmp/": f"{folder}/"}
        self._file.write_text(_edited("deploy/nginx.conf", {**places, **(edits or {})}))

    def start(self) -> None:
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        # One process, so that ending it leaves no worker behind.
        alone = "daemon off; master_process off;"
        command = [program, "-e", "stderr", "-c", str(self._file), "-g", alone]
        self.process = subprocess.Popen(command, text=True)
        wait_for(lambda: reply_to(self.port, b"GET /healthz HTTP/1.0\r\n\r\n"), "nginx")


def _edited(name: str, edits: Mapping[str, str]) -> str:
    text = (ROOT / name).read_text()
    for old, new in edits.items():
        assert old in text, f"{name} no longer has {old!r}"
        text = text.replace(old, new)
    return text
