"""The store's operations on Redis.

A node has two connections: `pipeline.py` carries its commands, and `bus.py` its subscriptions.
Whatever takes several commands in one step is a script in `scripts.py`.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, Final, Self
from urllib.parse import urlsplit

from msgspec import msgpack
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from ..base import (
    FORMAT_VERSION,
    MIGRATING,
    Access,
    Change,
    Drop,
    Log,
    NeedsMigrationError,
    Put,
    Rank,
    Store,
    StoreError,
    Subscriber,
    Unrank,
    UnusableStoreError,
    Write,
    newer_format,
    older_server,
)
from . import scripts
from .bus import Bus
from .persistence import Persistence
from .pipeline import FAILURES, Pipeline

PREFIX: Final = "attribute-match:"
_FORMAT: Final = PREFIX + "format"
_NODES: Final = PREFIX + "nodes"
_LOG: Final = PREFIX + "log:"
_MAP: Final = PREFIX + "map:"
_LIST: Final = PREFIX + "list:"
_STAMP_KEYS: Final = (3, _FORMAT, _NODES, _MAP + MIGRATING)
_TYPES: Final = {_LOG: "list", _MAP: "hash", _LIST: "zset"}

_BEATS_WITHIN: Final = 2.5


class RedisStore(Store):
    shared = True

    @classmethod
    async def open(cls, url: str, access: Access, *, create: bool, accept_loss: bool) -> Self:
        try:
            place = _place(url)
            # A silent retry could apply a write twice, and a socket timeout cuts blocking reads
            # and can swallow a cancellation. Each connection's owner sets the time limits instead.
            pool = ConnectionPool.from_url(
                url, socket_timeout=None, retry=Retry(NoBackoff(), 0), protocol=2
            )
            store = cls(pool, access)
        except (ValueError, TypeError):
            raise UnusableStoreError(
                "--redis needs a URL such as redis://host:6379/0, rediss://user:password@host "
                "or unix:///path. In a password, write / ? # as %2F %3F %23."
            ) from None
        try:
            await store._start(place, create=create, accept_loss=accept_loss)
        except BaseException:
            await store.close()
            raise
        return store

    def __init__(self, pool: ConnectionPool, access: Access) -> None:
        self._access = access
        connection: Callable[[], AbstractConnection] = pool.make_connection
        # Channels, unlike keys, are common to all of a server's databases.
        self._bus = Bus(connection(), f"{PREFIX}{pool.connection_kwargs.get('db', 0)}:")
        self._pipeline = Pipeline(connection(), self._bus.reset)
        self._ask = self._pipeline.ask
        self._node: str | None = None
        self._persistence = Persistence(self._pipeline)

    async def _start(self, place: str, *, create: bool, accept_loss: bool) -> None:
        """Try everything that a user may lack permission for, so that it fails now."""
        try:
            version = await self._ask("GET", _FORMAT)
            if version is None and not create:
                raise UnusableStoreError(f"There is no data in {place}. Check --redis.")
            if version is not None and not (version.isdigit() and int(version) <= FORMAT_VERSION):
                raise newer_format(place, version.decode(errors="replace"))
            if self._access == "read":
                await self.read("", 0)
                if int(version) < FORMAT_VERSION or await self.fields(MIGRATING):
                    raise NeedsMigrationError
                return
            if self._access == "serve" and not accept_loss:
                await self._persistence.refuse_if_lossy(place)
            if version is not None and int(version) < FORMAT_VERSION:
                await self._need_store_alone(place, version)
            await self._bus.start()
            await self._ask("PUBLISH", self._bus.prefix, b"")
            await self._ask("EVALSHA", scripts.STAMP, *_STAMP_KEYS)
        except (StoreError, *FAILURES) as error:
            cause = "it needs to be Redis 7 or newer" if "near '#'" in str(error) else error
            raise UnusableStoreError(f"Cannot use {place}: {cause}") from None

    async def _need_store_alone(self, place: str, version: bytes) -> None:
        """A node of any release changes its heartbeat every second."""
        if beats := await self._ask("DUMP", _NODES):
            await asyncio.sleep(_BEATS_WITHIN)
            is_in_use = await self._ask("DUMP", _NODES) != beats
            if is_in_use and await self._ask("GET", _FORMAT) == version:
                raise older_server(place)

    def _allow_oom(self, *, only_deletes: bool) -> bool:
        """Whether a write may go ahead when Redis is out of memory. Every write asks this."""
        if self._access == "read":
            raise StoreError("the store is open only for reading")
        return only_deletes or self._access == "admin"

    def append(self, change: Change) -> asyncio.Future[bool]:
        code = change.code
        if code in self._bus.in_doubt:
            # The log may have gone back, and reached this version another way.
            refused: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
            refused.set_result(False)
            return refused
        script = scripts.APPEND[self._allow_oom(only_deletes=change.kind == "close")]
        step = (change.version, change.kind, change.data, self._bus.prefix + code, change.message)
        writes = _commands(change.writes)
        return self._ask(b"EVALSHA", script, b"1", _LOG + code, *step, *writes, convert=bool)

    async def read(self, code: str, after: int, *keys: str) -> Log | None:
        doubts = self._bus.in_doubt
        known = 0 if code in doubts else after
        maps = [_MAP + key for key in keys]
        reply = await self._ask("EVALSHA", scripts.READ, 1 + len(maps), _LOG + code, *maps, known)
        if not known:
            doubts.discard(code)
        if reply is None:
            return None
        version, whole, items, fields = reply
        return Log(version, items.pop(0) if whole else None, items, dict(_pairs([*chain(*fields)])))

    async def write(self, writes: Sequence[Write]) -> None:
        only_deletes = all(isinstance(write, Drop | Unrank) for write in writes)
        script = scripts.WRITE[self._allow_oom(only_deletes=only_deletes)]
        await self._ask("EVALSHA", script, 0, *_commands(writes))

    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        replies = [self._ask(b"HGET", _MAP + key, field) for key, field in places]
        return list(await asyncio.gather(*replies))

    async def fields(self, key: str) -> dict[str, bytes]:
        return dict(_pairs(await self._ask("HGETALL", _MAP + key)))

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        async for keys in self._scan(_MAP + prefix):
            for key in keys:
                yield key.decode().removeprefix(_MAP)

    async def _scan(self, prefix: str) -> AsyncIterator[list[bytes]]:
        seen: set[bytes] = set()
        cursor = None
        while cursor != b"0":
            options = ("MATCH", f"{prefix}*", "COUNT", 1000)
            cursor, found = await self._ask("SCAN", cursor or 0, *options)
            yield list(set(found) - seen)
            seen.update(found)

    async def page(
        self, key: str, offset: int, limit: int, *, descending: bool = False
    ) -> list[tuple[str, int]]:
        command = "ZREVRANGE" if descending else "ZRANGE"
        reply = await self._ask(command, _LIST + key, offset, offset + limit - 1, "WITHSCORES")
        return [(member, int(float(score))) for member, score in _pairs(reply)]

    async def count(self, key: str, below: int | None = None) -> int:
        limit = "+inf" if below is None else f"({below}"
        return int(await self._ask("ZCOUNT", _LIST + key, "-inf", limit))

    async def score(self, key: str, member: str) -> int | None:
        score = await self._ask("ZSCORE", _LIST + key, member)
        return None if score is None else int(float(score))

    async def lease(self, key: str, due: int, until: int, limit: int) -> list[str]:
        self._allow_oom(only_deletes=True)
        members = await self._ask("EVALSHA", scripts.LEASE, 1, _LIST + key, due, until, limit)
        return [member.decode() for member in members]

    async def heartbeat(self, node: str) -> frozenset[str]:
        script = scripts.HEARTBEAT[self._allow_oom(only_deletes=False)]
        self._node = node
        nodes = await self._ask("EVALSHA", script, *_STAMP_KEYS, node)
        return frozenset(name.decode() for name in nodes)

    async def time(self) -> int:
        seconds, microseconds = await self._ask("TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        self._bus.subscribe(code, subscriber)

    def publish(self, code: str, message: bytes) -> None:
        self._pipeline.send(b"PUBLISH", self._bus.prefix + code, message)

    async def check(self) -> list[str]:
        problems: list[str | None] = []
        for prefix, wanted in _TYPES.items():
            async for keys in self._scan(prefix):
                problems += await asyncio.gather(*(self._problem(key, wanted) for key in keys))
        return sorted(filter(None, problems))

    async def _problem(self, key: bytes, wanted: str) -> str | None:
        name, kind = key.decode(errors="replace"), (await self._ask("TYPE", key)).decode()
        if kind not in (wanted, "none"):
            return f"The key {name} is a {kind}, and should be a {wanted}."
        if kind == "list" and await self._ask("EVALSHA", scripts.IS_DAMAGED, 1, key):
            return f"The key {name} does not start with a version and a checkpoint."
        return None

    async def scrub(self) -> None:
        """A command waits for the rewrite. A server puts it off, so that erasures share one."""
        self._allow_oom(only_deletes=True)
        if self._access == "admin":
            await self._persistence.rewrite()
        else:
            self._persistence.rewrite_later()

    def checkpoint_overdue_seconds(self) -> float:
        return 0.0

    async def close(self) -> None:
        await self._bus.close()
        if self._node is not None:
            with suppress(StoreError):
                await self._ask("HDEL", _NODES, self._node)
        await self._persistence.close()
        await self._pipeline.close()


def _place(url: str) -> str:
    """Where the URL points, without its secrets. Refuses one that redis-py would misread."""
    address = urlsplit(url)
    if address.scheme == "unix":
        return f"Redis at {address.path}"
    if not address.hostname or address.fragment or not re.fullmatch(r"/?\d*/?", address.path):
        raise ValueError("no host, or a database that is no number")
    if "@" in address.query.partition("=")[0]:
        raise ValueError("a password that was cut in two")
    return f"Redis at {address.netloc.rpartition('@')[2]}{address.path}"


def _pairs(flat: list[Any]) -> list[tuple[str, bytes]]:
    return [(name.decode(), value) for name, value in zip(flat[::2], flat[1::2], strict=True)]


def _commands(writes: Sequence[Write]) -> list[bytes]:
    """The arguments that a script's `run_writes` takes."""
    commands: list[tuple[str | int, ...]] = []
    values: list[bytes] = []
    for write in writes:
        if isinstance(write, Put):
            commands.append(
                ("HSET" if write.overwrite else "HSETNX", _MAP + write.key, write.field)
            )
            values.append(write.value)
        elif isinstance(write, Rank):
            commands.append(("ZADD", _LIST + write.key, write.score, write.member))
        elif isinstance(write, Unrank):
            commands.append(("ZREM", _LIST + write.key, write.member))
        elif write.field is None:
            commands.append(("DEL", _MAP + write.key))
        else:
            commands.append(("HDEL", _MAP + write.key, write.field))
    return [msgpack.encode(commands), *values]
