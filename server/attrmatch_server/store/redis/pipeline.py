"""One connection for all of a node's commands, which share round trips.

Commands queue up. A task sends all that are waiting in one write, reads their replies, and goes
round again, so the busier the node is, the more commands each round trip carries.

Nothing that may have run is ever sent twice. When the connection fails, so does every command on
it or waiting for it, and the next command makes a new one.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, TypeAlias

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import (
    MasterDownError,
    NoScriptError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from ..base import StoreError
from .scripts import SOURCES

FAILURES: Final = (RedisError, OSError, TimeoutError)
_TIMEOUT: Final = 2.0
_MAX_WAITING: Final = 10_000  # Beyond this, commands that nobody waits for are dropped.

_Argument: TypeAlias = str | bytes | int
# A packed command, who waits for its reply, and what to make of that.
_Request: TypeAlias = tuple[list[bytes], "asyncio.Future[Any] | None", Callable[[Any], Any] | None]


class Pipeline:
    def __init__(self, connection: AbstractConnection, on_reset: Callable[[], None]) -> None:
        """`on_reset` is called when the connection is lost, and again when it is replaced."""
        self._connection, self._on_reset = connection, on_reset
        self._was_connected = False
        self._loop = asyncio.get_running_loop()
        self._waiting: list[_Request] = []
        self._has_work = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    def ask(
        self, *command: _Argument, convert: Callable[[Any], Any] | None = None
    ) -> asyncio.Future[Any]:
        """The command's reply, or a StoreError."""
        reply = self._loop.create_future()
        self._waiting.append((self._connection.pack_command(*command), reply, convert))
        self._has_work.set()
        return reply

    def send(self, *command: _Argument) -> None:
        """Send a command whose fate does not matter."""
        if len(self._waiting) < _MAX_WAITING:
            self._waiting.append((self._connection.pack_command(*command), None, None))
            self._has_work.set()

    async def close(self) -> None:
        await stop(self._task, self._connection)

    async def _run(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            batch, self._waiting = self._waiting, []
            if not batch:
                continue
            try:
                async with asyncio.timeout(_TIMEOUT):
                    await self._connect()
                    if unknown := await self._exchange(batch):
                        await self._load_scripts()
                        if await self._exchange(unknown):
                            raise NoScriptError("Redis does not keep scripts")
            except Exception as error:
                batch, self._waiting = batch + self._waiting, []
                for _, reply, _ in batch:
                    _fail(reply, error)
                self._on_reset()
                await disconnect(self._connection)

    async def _connect(self) -> None:
        if not self._connection.is_connected:
            await self._connection.connect()  # type: ignore[no-untyped-call]
            if self._was_connected:
                self._on_reset()
            self._was_connected = True

    async def _exchange(self, batch: list[_Request]) -> list[_Request]:
        """One round trip. Returns the requests that did not run, for want of their script."""
        connection, unknown, demoted = self._connection, [], None
        await connection.send_packed_command(b"".join(part for each in batch for part in each[0]))
        for request in batch:
            _, reply, convert = request
            try:
                value = await connection.read_response()
            except NoScriptError:
                unknown.append(request)
            except (ReadOnlyError, MasterDownError) as error:
                demoted = error
            except ResponseError as error:
                _fail(reply, error)
            else:
                if reply is not None and not reply.done():
                    reply.set_result(convert(value) if convert else value)
        if demoted:
            raise demoted  # After a failover, only a new connection reaches the new primary.
        return unknown

    async def _load_scripts(self) -> None:
        connection = self._connection
        commands = [("SCRIPT", "LOAD", source) for source in SOURCES]
        await connection.send_packed_command(connection.pack_commands(commands))
        for _ in commands:
            await connection.read_response()


async def disconnect(connection: AbstractConnection) -> None:
    with suppress(*FAILURES):
        await connection.disconnect(nowait=True)


async def stop(task: asyncio.Task[None], connection: AbstractConnection) -> None:
    # redis-py can swallow a cancellation that arrives while it is connecting.
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=0.2)
    await disconnect(connection)


def _fail(reply: asyncio.Future[Any] | None, error: Exception) -> None:
    if reply is not None and not reply.done():
        failure = StoreError(str(error) or f"no answer within {_TIMEOUT:g} s")
        failure.__cause__ = error
        reply.set_exception(failure)
