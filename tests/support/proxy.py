"""A loopback TCP proxy that can lag, fall silent or refuse. It runs in a thread of its own."""

import asyncio
import random
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Self


class Proxy:
    """`with Proxy(port, delay=0.1) as proxy`, then connect to `proxy.port` or `proxy.url`.

    Each way, bytes are held for `delay` seconds, give or take up to `jitter`, and stay in order.
    Both can be changed while it runs, and so can `target`, which only new connections go by. No
    method needs an event loop.
    """

    def __init__(self, target: int, *, delay: float = 0, jitter: float = 0, seed: int = 0) -> None:
        self.target, self.delay, self.jitter = target, delay, jitter
        self.port = 0
        self._dice = random.Random(seed)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._links: set[asyncio.Task[Any]] = set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._refusing = False

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        self._thread.start()
        self._server = self._call(asyncio.start_server(self._link, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def drop(self) -> None:
        """Reset the open connections. New ones work."""
        self._call(self._drop())

    def cut(self) -> None:
        """Reset the open connections, and every new one until `mend`."""
        self._refusing = True
        self.drop()

    def stall(self) -> None:
        """Pass nothing on and close nothing until `mend`, like a pulled cable."""
        self._call(self._set_flow(flowing=False))

    def mend(self) -> None:
        self._refusing = False
        self._call(self._set_flow(flowing=True))

    def _call(self, work: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _set_flow(self, *, flowing: bool) -> None:
        if flowing:
            self._flowing.set()
        else:
            self._flowing.clear()

    async def _drop(self) -> None:
        for link in self._links:
            link.cancel()
        await asyncio.gather(*self._links)

    async def _link(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._links.add(task)
        writers = [writer]
        try:
            if not self._refusing:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
                writers.append(far_writer)
                async with asyncio.TaskGroup() as group:
                    for source, sink in ((reader, far_writer), (far_reader, writer)):
                        held: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
                        group.create_task(self._take(source, held))
                        group.create_task(self._give(held, sink))
        except* (OSError, asyncio.CancelledError):
            for each in writers:
                each.transport.abort()
        finally:
            self._links.discard(task)
            for each in writers:
                each.close()

    async def _take(
        self, source: asyncio.StreamReader, held: asyncio.Queue[tuple[float, bytes]]
    ) -> None:
        data = b"more"
        while data:
            data = b""  # A reset is passed on as an end, after whatever came before it.
            with suppress(OSError):
                data = await source.read(65536)
            lag = self.delay + self._dice.uniform(-self.jitter, self.jitter)
            held.put_nowait((self._loop.time() + lag, data))

    async def _give(
        self, held: asyncio.Queue[tuple[float, bytes]], sink: asyncio.StreamWriter
    ) -> None:
        while True:
            due, data = await held.get()
            await asyncio.sleep(max(0, due - self._loop.time()))
            await self._flowing.wait()
            if not data:
                sink.write_eof()
                return
            sink.write(data)
            await sink.drain()
