"""Messages from other nodes over Redis pub/sub, which drops whatever is sent during a gap.

So every subscription that Redis confirms, a first one or one after a reconnect, tells its
subscriber that it may have missed something.
"""

import asyncio
import logging
import time
from typing import Final

from redis.asyncio.connection import AbstractConnection

from ..base import Subscriber
from .pipeline import FAILURES, disconnect, stop

log = logging.getLogger(__name__)

_PING_EVERY: Final = 1.0
_SILENCE: Final = 3.0
_RETRY_AFTER: Final = 0.2


class Bus:
    def __init__(self, connection: AbstractConnection, prefix: str) -> None:
        self.prefix = prefix
        # Rooms that were loaded when Redis was last lost. It may have come back with less.
        self.in_doubt: set[str] = set()
        self._connection = connection
        self._subscribers: dict[str, Subscriber] = {}
        self._changed: set[str] = set()
        self._must_reconnect = False
        self._heard_at = 0.0
        self._has_work = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Raises if this user may not subscribe, which would otherwise be silent."""
        await self._connect()
        self._task = asyncio.create_task(self._run())

    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        if subscriber is None:
            self._subscribers.pop(code, None)
            self.in_doubt.discard(code)
        else:
            self._subscribers[code] = subscriber
        self._changed.add(code)
        self._has_work.set()

    def reset(self) -> None:
        """The address may lead to another Redis by now."""
        self.in_doubt = set(self._subscribers)
        self._must_reconnect = True
        self._has_work.set()

    async def close(self) -> None:
        if self._task is None:
            await disconnect(self._connection)
        else:
            await stop(self._task, self._connection)

    async def _connect(self) -> None:
        self._must_reconnect = False
        async with asyncio.timeout(_SILENCE):
            await self._connection.send_command("SUBSCRIBE", self.prefix)
            await self._connection.read_response()
        self._changed, self._heard_at = set(self._subscribers), time.monotonic()

    async def _run(self) -> None:
        while True:
            try:
                if not self._connection.is_connected:
                    await self._connect()
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._receive())
                    group.create_task(self._send())
            except* FAILURES as errors:
                log.debug("the pub/sub connection failed: %r", errors.exceptions[0])
            except* Exception:
                log.exception("the pub/sub connection failed")
            self.in_doubt = set(self._subscribers)
            await disconnect(self._connection)
            await asyncio.sleep(_RETRY_AFTER)

    async def _receive(self) -> None:
        start = len(self.prefix)
        while True:
            kind, channel, *rest = await self._connection.read_response()
            self._heard_at = time.monotonic()
            if subscriber := self._subscribers.get(channel[start:].decode()):
                if kind == b"message":
                    subscriber.on_message(rest[0])
                elif kind == b"subscribe":
                    subscriber.on_gap()

    async def _send(self) -> None:
        loop, ping_at = asyncio.get_running_loop(), 0.0
        # Sending on a lost connection would make a new one, with no subscriptions.
        while self._connection.is_connected and not self._must_reconnect:
            self._has_work.clear()
            changed, self._changed = self._changed, set()
            commands: list[tuple[str, ...]] = [
                ("SUBSCRIBE" if code in self._subscribers else "UNSUBSCRIBE", self.prefix + code)
                for code in changed
            ]
            if time.monotonic() - self._heard_at > _SILENCE:
                raise TimeoutError
            if loop.time() >= ping_at:
                commands.append(("PING",))
                ping_at = loop.time() + _PING_EVERY
            if commands:
                await self._connection.send_packed_command(self._connection.pack_commands(commands))
            timer = loop.call_later(max(ping_at - loop.time(), 0.01), self._has_work.set)
            await self._has_work.wait()
            timer.cancel()
        raise ConnectionResetError("reconnecting")
