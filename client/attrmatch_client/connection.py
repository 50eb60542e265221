"""The socket under a client: requests matched to answers, and the way back after a drop."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable
from typing import Final, Literal
from urllib.parse import urlsplit

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_event, encode
from attrmatch_shared.protocol.errors import Close, Refused

_FAILURES: Final = (OSError, TimeoutError, EOFError, WebSocketException)
_PATIENCE: Final = 2.0
_PASSING: Final = ("store_unavailable", "rate_limited")
_SHUT_OUT: Final[dict[str, Literal["replaced", "removed", "broken"]]] = {
    "seat_in_use": "replaced",
    "removed": "removed",
    "room_broken": "broken",
}


class ConnectionLost(Exception):  # noqa: N818 - named like its counterpart in websockets
    """The server cannot be reached, or the client was closed."""


class Connection:
    def __init__(
        self,
        url: str,
        token: str | None,
        reconnect_for: float,
        on_event: Callable[[events.ServerMessage | None], None],
    ) -> None:
        address = urlsplit(url)
        scheme = {"http": "ws", "https": "wss"}.get(address.scheme, address.scheme)
        self._url = address._replace(scheme=scheme, path="/ws").geturl()
        self.token = token
        self._tab = secrets.token_urlsafe(9)
        self._reconnect_for = reconnect_for
        self._on_event = on_event  # Gets None when the connection is lost for good.
        self._socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None
        self.is_open = False  # Stays true while the way back is being tried.
        self._ready = False
        self._seq = 0
        self._clock_offset = 0.0
        self._pending: dict[int, tuple[requests.Request, asyncio.Future[events.Answer]]] = {}
        self.way_back: requests.Entry | None = None
        self.follow: requests.Follow | None = None

    def now(self) -> int:
        return round(time.monotonic() * 1000 + self._clock_offset)

    def next_seq(self) -> int:
        self._seq += 1
        return self._seq

    async def open(self) -> None:
        """Connect, or connect again, and pick up whatever was going on."""
        await self._stop_reading()
        self.is_open = True
        try:
            await self._establish(self._reconnect_for if self.way_back else 0)
        except BaseException:
            await self._stop_reading()
            self._give_up()
            raise
        self._reader = asyncio.create_task(self._read())

    async def close(self) -> None:
        if self._socket is not None and self._reader is not None:
            self._reader.cancel()
            await self._socket.close()
        await self._stop_reading()
        self._give_up()

    async def ask(self, request: requests.Request) -> events.Answer:
        if not self.is_open:
            raise ConnectionLost("The client is not connected.")
        answer: asyncio.Future[events.Answer] = asyncio.get_running_loop().create_future()
        self._pending[request.seq] = (request, answer)
        try:
            await self.tell(request)
            return await answer
        finally:
            self._pending.pop(request.seq, None)

    async def tell(self, message: requests.Message) -> None:
        if self._ready and self._socket is not None:
            try:
                await self._socket.send(encode(message))
            except ConnectionClosed:
                return  # The reader reconnects, and sends again whatever is unanswered.

    async def _stop_reading(self) -> None:
        self._ready = False
        if self._reader is not None:
            self._reader.cancel()
            await asyncio.wait([self._reader])
        if self._socket is not None:
            self._socket.transport.abort()

    async def _read(self) -> None:
        try:
            while True:
                try:
                    await self._receive()
                except ConnectionClosed as closed:
                    self._ready = False
                    if closed.rcvd is not None and closed.rcvd.code == Close.TOO_BIG:
                        self._refuse_largest()
                    if not self._reconnect_for:
                        break
                    await self._establish(self._reconnect_for)
        except (ConnectionLost, Refused):
            pass
        except Exception:
            self._give_up()
            raise
        self._give_up()

    def _refuse_largest(self) -> None:
        """Sent again, it would only close the next socket too."""
        requests_ = (request for request, _ in self._pending.values())
        if largest := max(requests_, key=lambda request: len(encode(request)), default=None):
            self._take(events.Error(largest.seq, "malformed", "This message is too large."))

    async def _establish(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        while True:
            try:
                async with asyncio.timeout(3 * _PATIENCE):
                    return await self._greet()
            except _FAILURES as error:
                if self._socket is not None:
                    self._socket.transport.abort()
                if time.monotonic() >= deadline:
                    raise ConnectionLost(f"Cannot reach {self._url}: {error!r}") from error
            await asyncio.sleep(random.uniform(0.05, 0.3))

    async def _greet(self) -> None:
        self._socket = socket = await connect(
            self._url,
            compression=None,
            max_size=None,
            open_timeout=_PATIENCE,
            ping_interval=_PATIENCE,
            ping_timeout=_PATIENCE,
            close_timeout=0.2,
        )
        asked_at = time.monotonic() * 1000
        await socket.send(encode(requests.Hello(PROTOCOL_VERSION, self.token, self._tab)))
        welcome = await self._receive()
        if isinstance(welcome, events.Error):
            raise Refused(welcome.code, welcome.reason)
        if isinstance(welcome, events.Welcome):
            self.token = welcome.token
            self._clock_offset = welcome.now - (asked_at + time.monotonic() * 1000) / 2
        if self.way_back is not None:
            await self._reenter(socket, replace(self.way_back, seq=self.next_seq()))
        # Requests made meanwhile join the end of the line, so the order holds.
        sent: set[int] = set()
        while unsent := sorted(self._pending.keys() - sent):
            sent.add(unsent[0])
            await socket.send(encode(self._pending[unsent[0]][0]))
        self._ready = True

    async def _reenter(self, socket: ClientConnection, entry: requests.Entry) -> None:
        await socket.send(encode(entry))
        while True:
            event = await self._receive()
            if isinstance(event, events.Entered):
                if self.follow is not None:
                    await socket.send(encode(self.follow))
                return
            if isinstance(event, events.Error) and event.seq == entry.seq:
                if event.code in _PASSING:
                    raise ConnectionRefusedError(event.reason)
                self._take(events.Ejected(_SHUT_OUT.get(event.code, "closed"), event.reason))
                return

    async def _receive(self) -> events.ServerMessage | None:
        assert self._socket is not None
        event = decode_event(await self._socket.recv(decode=False))
        if event is not None:
            self._take(event)
        return event

    def _take(self, event: events.ServerMessage) -> None:
        if isinstance(event, events.Entered):
            self._seq = max(self._seq, event.last_seq)
        elif isinstance(event, events.Ejected):
            self.way_back = None
        self._on_event(event)
        if isinstance(event, events.Answer | events.Error) and event.seq in self._pending:
            _, answer = self._pending.pop(event.seq)
            if answer.done():
                return
            if isinstance(event, events.Error):
                answer.set_exception(Refused(event.code, event.reason))
            else:
                answer.set_result(event)

    def _give_up(self) -> None:
        self.is_open = False
        for _, answer in self._pending.values():
            if not answer.done():
                answer.set_exception(ConnectionLost("The connection ended before an answer came."))
        self._on_event(None)
