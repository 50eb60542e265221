"""The faults. Each holds for the length of a `with` block, and is then put right."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Final, TypeAlias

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


_OF_NODES: Final = (node_killed, node_stopped, node_frozen)
OF_REDIS: Final = (redis_killed, redis_paused, redis_disk_full, link_cut, link_silent)
BY_STORE: Final[dict[str, tuple[Fault, ...]]] = {
    "redis": (node_killed, *_OF_NODES, *OF_REDIS),  # Twice, since those deaths are timed.
    "sqlite": (*_OF_NODES, disk_full),
}
