"""The shared store: one Redis, for any number of nodes."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Final, Self
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from ..base import (
    FORMAT_VERSION,
    Access,
    Change,
    Drop,
    Log,
    Put,
    Rank,
    Store,
    StoreError,
    Subscriber,
    Unrank,
    UnusableStoreError,
    Write,
    newer_format,
)
from . import scripts
from .bus import FAILURES, RedisBus

PREFIX: Final = "attribute-match:"
_FORMAT: Final = PREFIX + "format"
_NODES: Final = PREFIX + "nodes"
_LOG: Final = PREFIX + "log:"
_MAP: Final = PREFIX + "map:"
_LIST: Final = PREFIX + "list:"

_TIMEOUT: Final = 2.0
_NODE_LIFE_MS: Final = 5000
_CONNECTIONS: Final = 32


class RedisStore(Store):
    shared = True

    @classmethod
    async def open(cls, url: str, access: Access, *, create: bool = True) -> Self:
        try:
            place = _place(url)
            # A silent retry could apply a write twice, and a socket timeout cuts blocking reads
            # and can swallow a cancellation. `_ask` sets the time limit instead.
            pool = BlockingConnectionPool.from_url(
                url,
                max_connections=_CONNECTIONS,
                timeout=None,
                socket_timeout=None,
                retry=Retry(NoBackoff(), 0),
                protocol=2,
            )
            store = cls(Redis.from_pool(pool), pool.connection_kwargs.get("db", 0))
        except (ValueError, TypeError):
            raise UnusableStoreError(
                "--redis needs a URL such as redis://host:6379/0, rediss://user:password@host "
                "or unix:///path. In a password, write / ? # as %2F %3F %23."
            ) from None
        try:
            await store._check(place, create=create)
        except BaseException:
            await store.close()
            raise
        return store

    def __init__(self, redis: Redis, database: int) -> None:
        self._redis = redis
        # Channels, unlike keys, are common to all of a server's databases.
        self._bus = RedisBus(redis, f"{PREFIX}{database}:")
        self._node: str | None = None
        self._append = redis.register_script(scripts.APPEND)
        self._write = redis.register_script(scripts.WRITE)
        self._read = redis.register_script(scripts.READ)
        self._lease = redis.register_script(scripts.LEASE)
        self._pulse = redis.register_script(scripts.PULSE)

    async def _check(self, place: str, *, create: bool) -> None:
        """Try everything that a user may lack permission for, so that it fails now."""
        try:
            version = await _ask(self._redis.get(_FORMAT))
            if version is None and not create:
                raise UnusableStoreError(f"There is no data in {place}. Check --redis.")
            if version not in (None, b"%d" % FORMAT_VERSION):
                raise newer_format(place, version.decode(errors="replace"))
            await self.write([])
            await _ask(self._bus.try_out())
            await _ask(self._redis.set(_FORMAT, FORMAT_VERSION, nx=True))
        except (StoreError, TypeError, ValueError) as error:
            cause = "it needs to be Redis 7 or newer" if "near '#'" in str(error) else error
            raise UnusableStoreError(f"Cannot use {place}: {cause}") from None

    async def append(self, change: Change) -> bool:
        if change.code in self._bus.in_doubt:
            return False  # The log may have gone back, and reached this version another way.
        channel = self._bus.prefix + change.code
        head = (change.version, change.kind, change.data, channel, change.news)
        arguments = [*head, *_commands(change.writes)]
        return bool(await _ask(self._append([_LOG + change.code], arguments)))

    async def read(self, code: str, after: int, key: str) -> Log | None:
        doubts = self._bus.in_doubt
        known = 0 if code in doubts else after
        reply = await _ask(self._read([_LOG + code, _MAP + key], [known]))
        if not known:
            doubts.discard(code)
        if reply is None:
            return None
        version, whole, items, flat = reply
        fields = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        return Log(version, items.pop(0) if whole else None, items, fields)

    async def write(self, writes: Sequence[Write]) -> None:
        await _ask(self._write([], list(_commands(writes))))

    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        pipeline = self._redis.pipeline(transaction=False)
        for key, field in places:
            pipeline.hget(_MAP + key, field)
        return list(await _ask(pipeline.execute()))

    async def fields(self, key: str) -> dict[str, bytes]:
        found = await _ask(self._redis.hgetall(_MAP + key))
        return {name.decode(): value for name, value in found.items()}

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        seen: set[bytes] = set()
        cursor = None
        while cursor != 0:
            cursor, found = await _ask(self._redis.scan(cursor or 0, f"{_MAP}{prefix}*", 1000))
            for key in set(found) - seen:
                seen.add(key)
                yield key.decode().removeprefix(_MAP)

    async def page(
        self, key: str, offset: int, limit: int, *, descending: bool = False
    ) -> list[tuple[str, int]]:
        last = offset + limit - 1
        reply = self._redis.zrange(_LIST + key, offset, last, desc=descending, withscores=True)
        return [(member.decode(), int(score)) for member, score in await _ask(reply)]

    async def count(self, key: str, below: int | None = None) -> int:
        limit = "+inf" if below is None else f"({below}"
        return int(await _ask(self._redis.zcount(_LIST + key, "-inf", limit)))

    async def score(self, key: str, member: str) -> int | None:
        score = await _ask(self._redis.zscore(_LIST + key, member))
        return None if score is None else int(score)

    async def lease(self, key: str, due: int, until: int, limit: int) -> list[str]:
        members = await _ask(self._lease([_LIST + key], [due, until, limit]))
        return [member.decode() for member in members]

    async def heartbeat(self, node: str) -> frozenset[str]:
        self._node = node
        reply = self._pulse([_NODES, _FORMAT], [node, _NODE_LIFE_MS, FORMAT_VERSION])
        _, nodes = await _ask(reply)
        return frozenset(name.decode() for name in nodes)

    async def time(self) -> int:
        seconds, microseconds = await _ask(self._redis.time())
        return int(seconds * 1000 + microseconds // 1000)

    async def check(self) -> list[str]:
        return []

    async def scrub(self) -> None:
        pass

    def unsynced_seconds(self) -> float:
        return 0

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        self._bus.subscribe(code, subscriber)

    def publish(self, code: str, news: bytes) -> None:
        self._bus.publish(code, news)

    async def close(self) -> None:
        await self._bus.close()
        with suppress(StoreError):
            if self._node is not None:
                await _ask(self._redis.zrem(_NODES, self._node))
        with suppress(StoreError):
            await _ask(self._redis.aclose())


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


async def _ask(request: Awaitable[Any]) -> Any:
    try:
        async with asyncio.timeout(_TIMEOUT):
            return await request
    except FAILURES as error:
        raise StoreError(str(error) or f"no answer within {_TIMEOUT:g} s") from error


def _commands(writes: Sequence[Write]) -> Iterator[str | bytes | int]:
    for write in writes:
        command: tuple[str | bytes | int, ...]
        match write:
            case Put(key, field, value, overwrite):
                command = ("HSET" if overwrite else "HSETNX", _MAP + key, field, value)
            case Drop(key, name):
                command = ("DEL", _MAP + key) if name is None else ("HDEL", _MAP + key, name)
            case Rank(key, member, score):
                command = ("ZADD", _LIST + key, score, member)
            case Unrank(key, member):
                command = ("ZREM", _LIST + key, member)
        yield len(command)
        yield from command
