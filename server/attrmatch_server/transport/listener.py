"""The listening port. Each connection gets one HTTP answer, or becomes a websocket."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Final, cast

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from attrmatch_shared.protocol.errors import Close

from ..buckets import Allowance
from ..config import Config
from ..metrics import Metrics
from ..peer import Handler, Peer
from .admission import Admission
from .outbox import half_close
from .site import Site, respond
from .websocket import WebSocket

_MAX_REQUEST_BYTES: Final = 32 * 1024
_BACKLOG: Final = 2048
_GOODBYE_SECONDS: Final = 1.5


class Listener:
    def __init__(
        self, config: Config, metrics: Metrics, site: Site, open_session: Callable[[Peer], Handler]
    ) -> None:
        self.limits = config.limits
        self.metrics = metrics
        self.site = site
        self.open_session = open_session
        self.connects = Allowance(config.limits.max_connects)
        self.gate = Admission(config)
        self.visits: set[Visit] = set()
        self.emptied = asyncio.Event()
        self._server: asyncio.Server | None = None
        metrics.sockets.set_function(lambda: len(self.visits))

    def __len__(self) -> int:
        """How many connections are open."""
        return len(self.visits)

    async def open(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(
            lambda: Visit(self), sock=listener, backlog=_BACKLOG
        )

    async def close(self) -> None:
        """Stop listening, and tell every client to come back."""
        if self._server is not None:
            self._server.close()
        self.emptied.clear()
        for visit in list(self.visits):
            visit.say_goodbye()
        if self.visits:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.emptied.wait(), _GOODBYE_SECONDS)


class Visit(asyncio.Protocol):
    """One TCP connection, until its request is answered or it is handed to a `WebSocket`."""

    __slots__ = ("_client", "_http", "_peer", "_port", "_size", "_socket", "_timer", "_transport")

    def __init__(self, port: Listener) -> None:
        self._port = port
        self._http: ServerProtocol | None = ServerProtocol()
        self._socket: WebSocket | None = None
        self._client: str | None = None
        self._size = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        port, limits = self._port, self._port.limits
        self._transport = cast(asyncio.Transport, transport)
        self._peer: str = (transport.get_extra_info("peername") or ["unknown"])[0]
        self._timer = asyncio.get_running_loop().call_later(
            limits.handshake_seconds, self._time_out
        )
        port.visits.add(self)
        if len(port.visits) > limits.max_sockets:
            self._turn_away("sockets", 503, "This server is full. Try again shortly.")
        elif not port.gate.is_proxy(self._peer):
            self._admit(port.gate.client_of(self._peer))

    def data_received(self, data: bytes) -> None:
        self._size += len(data)
        http = self._http
        if self._size > _MAX_REQUEST_BYTES:
            if http is not None:
                self._turn_away("request_bytes", 431, "This request is too large.")
            if self._size > 8 * _MAX_REQUEST_BYTES:
                self._transport.abort()
        elif http is not None:
            http.receive_data(data)
            events = http.events_received()
            if events and isinstance(events[0], Request):
                self._route(http, events[0])
            elif http.handshake_exc is not None:
                self._answer(respond(400, "This is not a request that can be served here."))

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._forget_request()
        self._lost()

    def say_goodbye(self) -> None:
        if self._socket is None:
            self._transport.close()
        else:
            self._socket.close(Close.RESTARTING, "The server is restarting. Reconnect.")

    def _lost(self) -> None:
        self._socket = None
        self._port.visits.discard(self)
        if self._client is not None:
            self._port.gate.release(self._client)
        if not self._port.visits:
            self._port.emptied.set()

    def _admit(self, client: str) -> bool:
        if self._port.gate.admit(client):
            self._client = client
            return True
        self._turn_away("address_sockets", 429, "Too many connections from your network.")
        return False

    def _route(self, http: ServerProtocol, request: Request) -> None:
        port = self._port
        path = request.path.partition("?")[0]
        if path != "/ws":
            self._answer(port.site.answer(request, path))
            return
        client = port.gate.client_of(self._peer, request.headers)
        if not port.gate.allows_origin(request.headers):
            self._turn_away(
                "origin", 403, "Pages of that origin may not connect. See --allow-origin."
            )
        elif not port.connects.take(client):
            self._turn_away("connects", 429, "Too many new connections from your network.")
        elif self._client is not None or self._admit(client):
            self._upgrade(http.accept(request), client)

    def _upgrade(self, response: Response, client: str) -> None:
        if response.status_code != 101:
            self._answer(response)
            return
        self._timer.cancel()
        self._forget_request()
        self._transport.write(response.serialize())
        port = self._port
        self._socket = WebSocket(
            self._transport, client, port.limits, port.metrics, port.open_session, self._lost
        )
        self._transport.set_protocol(self._socket)

    def _turn_away(self, limit: str, status: int, reason: str) -> None:
        self._port.metrics.cut_offs.labels(limit).inc()
        self._answer(respond(status, reason))
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(1, self._transport.abort)

    def _answer(self, response: Response) -> None:
        self._forget_request()
        if not self._transport.is_closing():
            self._transport.write(response.serialize())
            half_close(self._transport)

    def _time_out(self) -> None:
        if self._http is None:
            self._transport.abort()
        else:
            self._turn_away("handshake", 408, "The request did not arrive in time.")

    def _forget_request(self) -> None:
        if self._http is not None:
            self._http.parser.close()  # It holds the headers, and refers back to the protocol.
            self._http = None
