"""News between nodes over Redis pub/sub, which drops whatever is sent during a gap.

So every subscription that Redis confirms, a first one or one after a reconnect, tells its
subscriber that it may have missed something.
"""

import asyncio
import logging
from contextlib import suppress
from typing import Final

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from ..base import Subscriber

log = logging.getLogger(__name__)

FAILURES: Final = (RedisError, OSError, TimeoutError)
_PING_EVERY: Final = 1.0
_SILENCE: Final = 3.0
_RETRY_AFTER: Final = 0.2
_MAX_OUTBOX: Final = 10_000


class RedisBus:
    def __init__(self, redis: Redis, prefix: str) -> None:
        self._redis = redis
        self.prefix = prefix
        self._subscribers: dict[str, Subscriber] = {}
        self._changed: set[str] = set()
        # Rooms that were loaded when Redis was last lost. It may have come back with less.
        self.in_doubt: set[str] = set()
        self._outbox: list[tuple[str, bytes]] = []
        self._has_changes = asyncio.Event()
        self._has_mail = asyncio.Event()
        self._tasks = [asyncio.create_task(job) for job in (self._stay_tuned(), self._post())]

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        channel = self.prefix + code
        if subscriber is None:
            self._subscribers.pop(channel, None)
            self.in_doubt.discard(code)
        else:
            self._subscribers[channel] = subscriber
        self._changed.add(channel)
        self._has_changes.set()

    def publish(self, code: str, news: bytes) -> None:
        if len(self._outbox) < _MAX_OUTBOX:
            self._outbox.append((self.prefix + code, news))
            self._has_mail.set()

    async def try_out(self) -> None:
        """Raises if this user may not subscribe or publish, which would otherwise be silent."""
        async with self._redis.pubsub() as pubsub:
            await pubsub.subscribe(self.prefix)
            await pubsub.get_message(timeout=None)
        await self._redis.publish(self.prefix, b"")

    async def close(self) -> None:
        # redis-py can swallow a cancellation that arrives while it is connecting.
        while not all(task.done() for task in self._tasks):
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=_RETRY_AFTER)

    async def _stay_tuned(self) -> None:
        while True:
            pubsub = self._redis.pubsub()
            try:
                self._changed = set(self._subscribers)
                async with asyncio.timeout(_SILENCE):
                    await pubsub.subscribe(self.prefix)
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._receive(pubsub))
                    group.create_task(self._subscribe(pubsub))
            except* FAILURES as errors:
                log.debug("the news connection failed: %r", errors.exceptions[0])
            except* Exception:
                log.exception("the news connection failed")
            finally:
                self.in_doubt = {channel.removeprefix(self.prefix) for channel in self._subscribers}
                with suppress(*FAILURES):
                    await pubsub.aclose()
            await asyncio.sleep(_RETRY_AFTER)

    async def _receive(self, pubsub: PubSub) -> None:
        while True:
            async with asyncio.timeout(_SILENCE):
                message = await pubsub.get_message(timeout=None)
            if message is None or message["type"] not in ("message", "subscribe"):
                continue
            if subscriber := self._subscribers.get(message["channel"].decode()):
                if message["type"] == "message":
                    subscriber.on_message(message["data"])
                else:
                    subscriber.on_gap()

    async def _subscribe(self, pubsub: PubSub) -> None:
        while True:
            self._has_changes.clear()
            changed, self._changed = self._changed, set()
            wanted = {channel for channel in changed if channel in self._subscribers}
            if wanted:
                await pubsub.subscribe(*wanted)
            if changed - wanted:
                await pubsub.unsubscribe(*changed - wanted)
            try:
                async with asyncio.timeout(_PING_EVERY):
                    await self._has_changes.wait()
            except TimeoutError:
                await pubsub.ping()

    async def _post(self) -> None:
        while True:
            await self._has_mail.wait()
            self._has_mail.clear()
            mail, self._outbox = self._outbox, []
            pipeline = self._redis.pipeline(transaction=False)
            for channel, news in mail:
                pipeline.publish(channel, news)
            with suppress(*FAILURES):
                async with asyncio.timeout(_SILENCE):
                    await pipeline.execute()
