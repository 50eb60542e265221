"""A whole deployment as plain processes, for faults to be injected into."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, ExitStack
from pathlib import Path
from typing import Self

from attrmatch_server.store.base import Store
from attrmatch_server.store.opening import open_store

from .processes import NginxProcess, RedisProcess, ServerProcess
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
        self._folder, self._variables, self._nginx_edits = folder, variables, nginx_edits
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

    def store(self) -> AbstractAsyncContextManager[Store]:
        """The store itself, opened beside the nodes."""
        return open_store(self.nodes[0].data, self.redis.url if self.on_redis else None)

    def tracebacks(self) -> list[str]:
        logs = (node.log.read_text() for node in self.nodes)
        return [log for log in logs if "Traceback" in log]
