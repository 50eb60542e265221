"""The listening socket: it accepts connections, counts them and routes their requests.

Every connection starts as an `HttpConnection`. A request for /ws turns it into a `WebSocket`, and
the `Site` answers all others. A direct connection counts against its address from the start. One
from a trusted proxy may carry many clients' requests, so it counts only once it is a websocket.
"""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from websockets.exceptions import InvalidHandshake, InvalidUpgrade
from websockets.http11 import Request
from websockets.server import ServerProtocol

from attrmatch_shared.protocol.errors import Close

from ..buckets import Allowance
from ..config import Config
from ..metrics import Metrics
from ..peer import Handler, Peer
from .admission import Admission
from .http import HttpConnection
from .site import Site, respond
from .websocket import WebSocket

log = logging.getLogger(__name__)

_BACKLOG: Final = 2048
_ACCEPTS_PER_TURN: Final = 8
_ACCEPT_RETRY_SECONDS: Final = 0.1
_SHUTDOWN_SECONDS: Final = 1.5


class Listener:
    def __init__(
        self, config: Config, metrics: Metrics, site: Site, open_session: Callable[[Peer], Handler]
    ) -> None:
        self._limits = config.limits
        self._metrics = metrics
        self._site = site
        self._open_session = open_session
        self._admission = Admission(config)
        self._connects = Allowance(config.limits.max_connects)
        self._handshake = ServerProtocol()  # Used only to check upgrade requests.
        # Each with the client that it counts against, if any.
        self._connections: dict[HttpConnection | WebSocket, str | None] = {}
        self._emptied = asyncio.Event()
        self._socket: socket.socket | None = None
        self._starting: set[asyncio.Task[None]] = set()
        metrics.sockets.set_function(self.__len__)

    def __len__(self) -> int:
        """How many connections are open."""
        return len(self._connections)

    async def open(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
        listener.listen(_BACKLOG)
        self._socket = listener
        self._accepting = asyncio.create_task(self._accept(listener))

    async def close(self) -> None:
        """Stop listening, and tell every client to come back."""
        if self._socket is not None:
            self._accepting.cancel()
            await asyncio.wait([self._accepting, *self._starting])
            self._socket.close()
        self._emptied.clear()
        for connection in list(self._connections):
            if isinstance(connection, WebSocket):
                connection.close(Close.RESTARTING, "The server is restarting. Reconnect.")
            else:
                connection.transport.close()
        if self._connections:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._emptied.wait(), _SHUTDOWN_SECONDS)

    def opened(self, connection: HttpConnection) -> None:
        self._connections[connection] = None
        if len(self) > self._limits.max_sockets:
            connection.refuse("sockets", 503, "This server is full. Try again shortly.")
        elif not self._admission.is_proxy(connection.peer):
            self._admit(connection, self._admission.client_of(connection.peer))

    def handle(self, connection: HttpConnection, request: Request) -> None:
        if request.path != "/ws" or request.method != "GET":
            connection.send(self._site.answer(request))
            return
        client = self._admission.client_of(connection.peer, request.headers)
        if not self._admission.allows_origin(request.headers):
            reason = "Pages of that origin may not connect. See --allow-origin."
            connection.refuse("origin", 403, reason)
        elif not self._connects.take(client):
            connection.refuse("connects", 429, "Too many new connections from your network.")
        elif self._connections[connection] is not None or self._admit(connection, client):
            self._upgrade(connection, request, client)

    def closed(self, connection: HttpConnection | WebSocket) -> None:
        client = self._connections.pop(connection)
        if client is not None:
            self._admission.release(client)
        if not self._connections:
            self._emptied.set()

    async def _accept(self, listener: socket.socket) -> None:
        """Not `loop.create_server`, which on Windows stops for good when one accept fails."""
        loop, is_failing = asyncio.get_running_loop(), False
        while True:
            try:
                self._start((await loop.sock_accept(listener))[0])
                is_failing = False
                # One a turn would leave a class queueing while the loop is busy.
                with suppress(BlockingIOError):
                    for _ in range(_ACCEPTS_PER_TURN - 1):
                        self._start(listener.accept()[0])
                await asyncio.sleep(0)
            except OSError as error:
                if not is_failing:
                    log.warning("A connection could not be accepted: %s", error)
                is_failing = True
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)

    def _start(self, accepted: socket.socket) -> None:
        task = asyncio.create_task(self._connect(accepted))
        self._starting.add(task)
        task.add_done_callback(self._starting.discard)

    async def _connect(self, accepted: socket.socket) -> None:
        connection = HttpConnection(self, self._metrics, self._limits.handshake_seconds)
        try:
            await asyncio.get_running_loop().connect_accepted_socket(lambda: connection, accepted)
        except OSError:  # The client has already gone.
            accepted.close()

    def _admit(self, connection: HttpConnection, client: str) -> bool:
        if not self._admission.admit(client):
            connection.refuse("address_sockets", 429, "Too many connections from your network.")
            return False
        self._connections[connection] = client
        return True

    def _upgrade(self, connection: HttpConnection, request: Request, client: str) -> None:
        try:
            accept_key, _, _ = self._handshake.process_request(request)
        except InvalidHandshake as error:
            status = 426 if isinstance(error, InvalidUpgrade) else 400
            reason = f"This is not a websocket handshake: {error}."
            connection.send(respond(status, reason, {"Upgrade": "websocket"}), close=True)
            return

        def take_over(transport: asyncio.Transport) -> WebSocket:
            websocket = WebSocket(
                transport, client, self._limits, self._metrics, self._open_session, self.closed
            )
            self._connections[websocket] = self._connections.pop(connection)
            return websocket

        headers = {"Upgrade": "websocket", "Connection": "Upgrade"}
        connection.upgrade(headers | {"Sec-WebSocket-Accept": accept_key}, take_over)
