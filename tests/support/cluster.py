"""A whole deployment as plain processes, for faults to be injected into."""

import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, ExitStack
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Store

from .processes import PROGRAM, NginxProcess, RedisProcess, ServerProcess, clean_environment
from .proxy import Proxy


class Cluster:
    """One node on SQLite, or docker-compose.yml's two nodes behind nginx on Redis.

    Each node reaches Redis through its own proxy in `links`.
    """

    redis: RedisProcess

    def __init__(
        self,
        folder: Path,
        store: str,
        variables: Mapping[str, str] | None = None,
        nginx_edits: Mapping[str, str] | None = None,
    ) -> None:
        self._folder, self._nginx_edits = folder, nginx_edits
        self._clock_step = folder / "clock-step"
        self._clock_step.write_bytes(bytes(8))
        self._variables = {
            "PYTHONPATH": str(Path(__file__).with_name("stepped_clock")),
            "CLOCK_STEP": str(self._clock_step),
            **(variables or {}),
        }
        self.on_redis = store == "redis"
        self.links: list[Proxy] = []
        self.nodes: list[ServerProcess] = []
        self.url = ""

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            options: list[tuple[str, ...]] = [()]
            if self.on_redis:
                self.redis = stack.enter_context(RedisProcess(self._folder, deployed=True))
                self.links = [stack.enter_context(Proxy(self.redis.port)) for _ in range(2)]
                options = [("--redis", f"redis://127.0.0.1:{link.port}") for link in self.links]
            for each in options:
                self.nodes.append(ServerProcess(self._folder, *each, variables=self._variables))
                stack.push(self.nodes[-1])
            with ThreadPoolExecutor() as threads:
                list(threads.map(ServerProcess.start, self.nodes))
            self.url = self.nodes[0].url
            if self.on_redis:
                nginx = NginxProcess(self._folder, self.nodes, self._nginx_edits)
                self.url = stack.enter_context(nginx).url
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def fail_over(self) -> RedisProcess:
        """Hand over to a new replica, and point the links at it. Returns the demoted Redis."""
        folder = Path(mkdtemp(dir=self._folder))
        old, new = self.redis, self._running.enter_context(RedisProcess(folder, deployed=True))
        new.follow(old)
        old.fail_over()
        self.redis = new
        for link in self.links:
            link.target = new.port
        return old

    def step_clocks(self, seconds: int) -> None:
        """Put the nodes' wall clocks this far from the true time."""
        with self._clock_step.open("r+b") as file:
            file.write(seconds.to_bytes(8, signed=True))

    def admin(self, *words: str) -> None:
        """Run a command beside the nodes. It must succeed."""
        place = ("--redis", self.redis.url) if self.on_redis else ("--data", self.nodes[0].data)
        command = [*PROGRAM, *words, *map(str, place)]
        done = subprocess.run(command, capture_output=True, env=clean_environment(), timeout=60)
        assert done.returncode == 0, f"{words[0]} failed: {(done.stdout + done.stderr)[-999:]!r}"

    def store(self) -> AbstractAsyncContextManager[Store]:
        """The store itself, opened beside the nodes."""
        url = self.redis.url if self.on_redis else None
        return open_store(self.nodes[0].data, url, access="read")

    def tracebacks(self) -> list[str]:
        logs = (node.log.read_text() for node in self.nodes)
        return [log for log in logs if "Traceback" in log]
