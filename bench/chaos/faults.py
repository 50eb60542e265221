"""The faults. Each holds for the length of a `with` block, and is then put right."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Final, TypeAlias

import apsw

from attrmatch_client import Client
from attrmatch_server.store.sqlite import FILE_NAME
from tests.support.cluster import Cluster

Fault: TypeAlias = Callable[[Cluster, int], AbstractContextManager[None]]


@contextmanager
def node_killed(cluster: Cluster, node: int) -> Iterator[None]:
    cluster.nodes[node].kill()
    yield
    cluster.nodes[node].start()


@contextmanager
def node_stopped(cluster: Cluster, node: int) -> Iterator[None]:
    code = cluster.nodes[node].stop()
    assert code == 0, f"a node answered SIGTERM with exit code {code}"
    yield
    cluster.nodes[node].start()


@contextmanager
def node_frozen(cluster: Cluster, node: int) -> Iterator[None]:
    cluster.nodes[node].freeze()
    yield
    cluster.nodes[node].thaw()


@contextmanager
def disk_full(cluster: Cluster, node: int) -> Iterator[None]:
    cluster.nodes[node].fill_disk()
    yield
    cluster.nodes[node].fill_disk(False)


@contextmanager
def out_of_files(cluster: Cluster, node: int) -> Iterator[None]:
    cluster.nodes[node].limit_files()
    yield
    cluster.nodes[node].limit_files(False)


@contextmanager
def clock_behind(cluster: Cluster, _: int) -> Iterator[None]:
    cluster.step_clocks(-3600)
    yield
    cluster.step_clocks(0)


@contextmanager
def clock_ahead(cluster: Cluster, _: int) -> Iterator[None]:
    cluster.step_clocks(2 * 86_400)  # Past the life of any room.
    yield
    cluster.step_clocks(0)


@contextmanager
def outside_reader(cluster: Cluster, node: int) -> Iterator[None]:
    path = cluster.nodes[node].data / FILE_NAME
    with closing(apsw.Connection(str(path), apsw.SQLITE_OPEN_READONLY)) as database:
        database.execute("BEGIN; SELECT count(*) FROM maps").fetchall()
        yield


@contextmanager
def admin_commands(cluster: Cluster, node: int) -> Iterator[None]:
    """An operator exports and checks the store, erases one bystander and closes another's room."""

    async def visit() -> tuple[str, str]:
        async with Client(cluster.nodes[node].url) as bystander:
            code = await bystander.create()
            return code, bystander.token or ""

    (closed, _), (_, token) = asyncio.run(visit()), asyncio.run(visit())
    cluster.admin("export", "-")
    cluster.admin("erase-player", f"--token={token}")
    cluster.admin("rooms", "close", closed)
    cluster.admin("check")
    yield


@contextmanager
def redis_failover(cluster: Cluster, _: int) -> Iterator[None]:
    """The old primary stays up, and keeps the nodes' connections."""
    demoted = cluster.fail_over()
    yield
    demoted.kill()


@contextmanager
def redis_out_of_memory(cluster: Cluster, _: int) -> Iterator[None]:
    limit = cluster.redis.command("INFO", "memory")["maxmemory"]
    cluster.redis.command("CONFIG", "SET", "maxmemory", 1)
    yield
    cluster.redis.command("CONFIG", "SET", "maxmemory", limit)


@contextmanager
def redis_killed(cluster: Cluster, _: int) -> Iterator[None]:
    cluster.redis.kill()
    yield
    cluster.redis.start()


@contextmanager
def redis_paused(cluster: Cluster, _: int) -> Iterator[None]:
    cluster.redis.freeze()
    yield
    cluster.redis.thaw()


@contextmanager
def redis_disk_full(cluster: Cluster, _: int) -> Iterator[None]:
    """Redis exits rather than answer a write that it could not save. Its supervisor restarts it."""
    cluster.redis.fill_disk()
    yield
    cluster.redis.kill()
    cluster.redis.start()


@contextmanager
def link_cut(cluster: Cluster, node: int) -> Iterator[None]:
    cluster.links[node].cut()
    yield
    cluster.links[node].mend()


@contextmanager
def link_silent(cluster: Cluster, node: int) -> Iterator[None]:
    """What was sent meanwhile arrives late, after the node has given up on it."""
    cluster.links[node].stall()
    yield
    cluster.links[node].mend()


_ANYWHERE: Final = (node_killed, node_stopped, node_frozen, out_of_files, admin_commands)
REDIS_OUTAGES: Final = (
    redis_killed,
    redis_paused,
    redis_disk_full,
    redis_out_of_memory,
    link_cut,
    link_silent,
)
BY_STORE: Final[dict[str, tuple[Fault, ...]]] = {
    "redis": (node_killed, *_ANYWHERE, redis_failover, clock_behind, *REDIS_OUTAGES),
    "sqlite": (*_ANYWHERE, disk_full, outside_reader, clock_behind, clock_ahead),
}
HARMLESS: Final = (out_of_files, outside_reader, clock_behind, clock_ahead)  # Races must go on.
TIMED: Final = (node_killed, redis_failover)  # On Redis, play must resume while these last.
