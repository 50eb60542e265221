"""A client's socket: it matches answers to requests, and reconnects after a drop.

A request stays pending until it is answered. After a drop the connection greets the server again,
re-enters its room and resends what is pending, which the server counts once. It retries with
growing pauses, and gives up when one outage has lasted `reconnect_for` seconds.
"""

import asyncio
import random
import secrets
import time
from collections.abc import Callable
from ipaddress import ip_address
from typing import Final
from urllib.parse import urlsplit

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.base import Answer, Message, Request
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_event, encode
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.refusals import Refusal, Refused

_FAILURES: Final = (OSError, TimeoutError, EOFError, WebSocketException)
_TIMEOUT: Final = 2.0
_FIRST_PAUSE: Final = 0.1
_LONGEST_PAUSE: Final = 1.0
_STABLE_AFTER: Final = 1.0  # A socket that closes sooner has not ended the outage.
_ENDED: Final = "The connection ended before an answer came."
_SERVER_IS_OLDER: Final = "The server is older than this client. Upgrade it."
_TEMPORARY_ERRORS: Final = ("store_unavailable", "rate_limited", "overloaded")
_EJECTIONS: Final[dict[str, events.Ejection]] = {
    "seat_in_use": "replaced",
    "removed": "removed",
    "room_broken": "broken",
}


class ConnectionLost(Exception):  # noqa: N818 - named like its counterpart in websockets
    """The server cannot be reached, or the client was closed."""


class _Outage:
    """One series of attempts to connect."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._pause = _FIRST_PAUSE

    async def back_off(self, failure: str) -> None:
        """Wait before the next attempt, or raise `ConnectionLost` if time is up."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise ConnectionLost(failure)
        # The jitter keeps clients that dropped together from returning together.
        await asyncio.sleep(min(left, self._pause * random.uniform(0.5, 1)))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)


class Connection:
    def __init__(
        self,
        url: str,
        token: str | None,
        erased_at: int | None,
        reconnect_for: float,
        on_event: Callable[[events.ServerMessage | None], None],
    ) -> None:
        address = urlsplit(url)
        scheme = {"http": "ws", "https": "wss"}.get(address.scheme, address.scheme)
        self._url = address._replace(scheme=scheme, path="/ws").geturl()
        self._is_local = _is_loopback(address.hostname or "")
        self.token = token
        self.erased_at = erased_at
        self._tab = secrets.token_urlsafe(9)
        self._reconnect_for = reconnect_for
        self._on_event = on_event  # Gets None when the connection is lost for good.
        self._socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None
        self.is_open = False  # Stays true while reconnecting.
        self._ready = False
        self._seq = 0
        self._clock_offset = 0.0
        self._pending: dict[int, tuple[Request, asyncio.Future[Answer]]] = {}
        self._resent: set[int] = set()
        self.reentry: requests.Entry | None = None  # The request that returns to the room.
        self.follow: requests.Follow | None = None

    def now(self) -> int:
        return round(time.monotonic() * 1000 + self._clock_offset)

    def next_seq(self) -> int:
        self._seq += 1
        return self._seq

    async def open(self) -> None:
        """Connect, or connect again, and return to the room."""
        await self._stop_reading()
        self.is_open = True
        try:
            await self._connect(_Outage(self._reconnect_for if self.reentry else 0))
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

    async def ask(self, request: Request) -> Answer:
        if not self.is_open:
            raise ConnectionLost("The client is not connected.")
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._pending[request.seq] = (request, answer)
        try:
            await self.send(request)
            return await answer
        finally:
            self._pending.pop(request.seq, None)

    async def send(self, message: Message) -> None:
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
        reason = _ENDED
        try:
            await self._read_and_reconnect()
        except (ConnectionLost, Refused) as error:
            reason = str(error)
        except Exception:
            self._give_up()
            raise
        self._give_up(reason)

    async def _read_and_reconnect(self) -> None:
        outage: _Outage | None = None
        while True:
            connected_at = time.monotonic()
            closed = await self._read_until_closed()
            if closed.rcvd is not None and closed.rcvd.code == Close.SIGNED_OUT:
                raise ConnectionLost(closed.rcvd.reason)
            if not self._reconnect_for:
                return
            # A node may welcome the client and then close on a request that it cannot serve.
            is_stuck = not self._resent.isdisjoint(self._pending)
            if outage and (is_stuck or time.monotonic() - connected_at < _STABLE_AFTER):
                await outage.back_off(f"{self._url} keeps closing the connection: {closed}")
            else:
                outage = _Outage(self._reconnect_for)
            await self._connect(outage)

    async def _read_until_closed(self) -> ConnectionClosed:
        try:
            while True:
                await self._receive()
        except ConnectionClosed as closed:
            self._ready = False
            if closed.rcvd is not None and closed.rcvd.code == Close.TOO_BIG:
                self._refuse_largest()
            return closed

    def _refuse_largest(self) -> None:
        """Fail the request that was too large. Resent, it would close the next socket too."""
        requests_ = (request for request, _ in self._pending.values())
        if largest := max(requests_, key=lambda request: len(encode(request)), default=None):
            self._dispatch(
                events.Error(largest.seq, "malformed", "This message is too large.", "too_large")
            )

    async def _connect(self, outage: _Outage) -> None:
        while True:
            try:
                async with asyncio.timeout(3 * _TIMEOUT):
                    return await self._greet()
            except _FAILURES as error:
                if self._socket is not None:
                    self._socket.transport.abort()
                await outage.back_off(f"Cannot reach {self._url}: {error!r}")

    async def _greet(self) -> None:
        self._socket = socket = await connect(
            self._url,
            proxy=None if self._is_local else True,  # A proxy has its own loopback.
            compression=None,
            max_size=None,
            open_timeout=_TIMEOUT,
            ping_interval=_TIMEOUT,
            ping_timeout=_TIMEOUT,
            close_timeout=0.2,
        )
        asked_at = time.monotonic() * 1000
        hello = requests.Hello(PROTOCOL_VERSION, self.token, self._tab, self.erased_at)
        await socket.send(encode(hello))
        welcome = await self._receive()
        if isinstance(welcome, events.Error):
            raise Refused(welcome.code, welcome.reason, welcome.key, welcome.values)
        if isinstance(welcome, events.Welcome):
            self.token = welcome.token
            self._clock_offset = welcome.now - (asked_at + time.monotonic() * 1000) / 2
        if self.reentry is not None:
            await self._reenter(socket, replace(self.reentry, seq=self.next_seq()))
        # Requests made meanwhile are sent after the older ones.
        sent: set[int] = set()
        while unsent := sorted(self._pending.keys() - sent):
            sent.add(unsent[0])
            await socket.send(encode(self._pending[unsent[0]][0]))
        self._resent, self._ready = sent, True

    async def _reenter(self, socket: ClientConnection, entry: requests.Entry) -> None:
        await socket.send(encode(entry))
        while True:
            event = await self._receive()
            if isinstance(event, events.Entered):
                if self.follow is not None:
                    await socket.send(encode(self.follow))
                return
            if isinstance(event, events.Error) and event.seq == entry.seq:
                if event.code in _TEMPORARY_ERRORS:
                    raise ConnectionRefusedError(event.reason)
                why = _EJECTIONS.get(event.code, "closed")
                self._dispatch(events.Ejected(why, event.reason, event.key, event.values))
                return

    async def _receive(self) -> events.ServerMessage | None:
        assert self._socket is not None
        data = await self._socket.recv(decode=False)
        try:
            event = decode_event(data)
        except TypeError:  # A field is missing.
            raise Refused("unsupported_protocol", _SERVER_IS_OLDER, "", {}) from None
        if event is not None:
            self._dispatch(event)
        return event

    def _dispatch(self, event: events.ServerMessage) -> None:
        if isinstance(event, events.Entered):
            self._seq = max(self._seq, event.last_seq)
        elif isinstance(event, events.Ejected):
            self.reentry = None
        elif isinstance(event, events.Erased):
            self.erased_at = event.at
            self._fail_pending("This player was erased.")  # They may hold the name.
            if self.reentry is not None:
                self._dispatch(events.Ejected.of("closed", Refusal.ROOM_CLOSED()))
        self._on_event(event)
        if isinstance(event, Answer | events.Error) and event.seq in self._pending:
            _, answer = self._pending.pop(event.seq)
            if answer.done():
                return
            if isinstance(event, events.Error):
                answer.set_exception(Refused(event.code, event.reason, event.key, event.values))
            else:
                answer.set_result(event)

    def _give_up(self, reason: str = _ENDED) -> None:
        self.is_open = False
        self._fail_pending(reason)
        self._on_event(None)

    def _fail_pending(self, reason: str) -> None:
        for _, answer in self._pending.values():
            if not answer.done():
                answer.set_exception(ConnectionLost(reason))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
