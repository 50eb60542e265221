"""One HTTP/1.1 connection. h11 parses it, and this module bounds what it may cost.

Requests are answered in order, at most one in each turn of the event loop, and the next is not
read until the last response has been written out. So a client that pipelines, or does not read,
holds up only itself. Bodies are read and ignored, since no route takes one.
"""

import asyncio
import re
from collections.abc import Callable
from typing import Final, Protocol, cast

import h11
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from ..metrics import Metrics
from .outbox import half_close
from .site import respond

# Browsers send the cookies of every other app on the same host, whatever its port.
MAX_REQUEST_BYTES: Final = 64 * 1024
MAX_REQUESTS: Final = 100  # On one connection.
# Thousands of tiny headers or chunks would fit in a request, and hold up the loop.
MAX_HEADERS: Final = 128
_MAX_CHUNKS_AT_ONCE: Final = 32
_REFUSED_SECONDS: Final = 1.0  # For a refused client to read why.
_CLOSING_BYTES: Final = 4 * MAX_REQUEST_BYTES
_HEAD_WITHOUT_HOST: Final = re.compile(rb".*\n(?:(?!host:)\S.*\n)*\r?\n", re.IGNORECASE)
_TOO_MANY_HEADERS: Final = re.compile(rb"(?:[^\r\n].*\n){%d}" % (1 + MAX_HEADERS + 1))
_ABSOLUTE_TARGET: Final = re.compile(r"https?://(?P<host>[^/]*)(?P<path>.*)", re.IGNORECASE)


class Owner(Protocol):
    """Whoever decides what becomes of a connection and its requests."""

    def opened(self, connection: "HttpConnection") -> None: ...

    def handle(self, connection: "HttpConnection", request: Request) -> None:
        """Call one of the connection's `send`, `refuse` and `upgrade`."""

    def closed(self, connection: "HttpConnection") -> None: ...


class HttpConnection(asyncio.Protocol):
    def __init__(self, owner: Owner, metrics: Metrics, timeout: float) -> None:
        """`timeout` is for each request to arrive, counted from the response before it."""
        self._owner = owner
        self._metrics = metrics
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._http = _new_parser()
        self._received = bytearray()  # Since the present request began.
        self._head: h11.Request | None = None
        self._answered = 0
        self._is_writing = self._is_closing = False

    def send(self, response: Response, *, close: bool = False) -> None:
        """Answer the present request."""
        self._answered += 1
        headers = list(response.headers.raw_items())
        if close or self._answered >= MAX_REQUESTS:
            headers.append(("Connection", "close"))
        status, reason = response.status_code, response.reason_phrase
        data = self._http.send(h11.Response(status_code=status, reason=reason, headers=headers))
        if self._head is None or self._head.method != b"HEAD":
            data += self._http.send(h11.Data(bytes(response.body)))
        self._write(data + (self._http.send(h11.EndOfMessage()) or b""))
        if self._http.our_state is h11.MUST_CLOSE:
            self._close_within(self._timeout)
        else:
            self._await_next_request()

    def refuse(self, limit: str, status: int, reason: str) -> None:
        """Answer with the limit that was met, and close."""
        self._metrics.cut_offs.labels(limit).inc()
        self.send(respond(status, reason), close=True)
        self._close_within(_REFUSED_SECONDS)

    def upgrade(
        self, headers: dict[str, str], successor: Callable[[asyncio.Transport], asyncio.Protocol]
    ) -> None:
        """Switch to another protocol, which also gets whatever followed the request."""
        self._timer.cancel()
        self._is_closing = True
        protocol = successor(self.transport)
        self.transport.set_protocol(protocol)
        switch = h11.InformationalResponse(
            status_code=101, reason="Switching Protocols", headers=list(headers.items())
        )
        self._write(self._http.send(switch))
        self.transport.resume_reading()
        if early := self._http.trailing_data[0]:
            protocol.data_received(early)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(0)
        self.peer: str = (transport.get_extra_info("peername") or ["unknown"])[0]
        self._timer = self._loop.call_later(self._timeout, self._time_out)
        self._owner.opened(self)

    def data_received(self, data: bytes) -> None:
        self._received += data
        if not self._is_closing:
            self._http.receive_data(data)
            self._read_request()
        elif len(self._received) > _CLOSING_BYTES:
            self.transport.abort()

    def pause_writing(self) -> None:
        self._is_writing = True

    def resume_writing(self) -> None:
        self._is_writing = False
        self._loop.call_soon(self._read_request)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._owner.closed(self)

    def _read_request(self, *, is_retry: bool = False) -> None:
        if self._is_closing or self._is_writing or self.transport.is_closing():
            return
        try:
            is_whole = self._parse()
        except h11.RemoteProtocolError as error:
            error.__traceback__ = None  # A reference cycle, which would keep the request in memory.
            self._reject(error, is_retry=is_retry)
            return
        pipelined = len(self._http.trailing_data[0]) if is_whole else 0
        if len(self._received) - pipelined > MAX_REQUEST_BYTES:
            self._refuse_as_too_large()
        elif is_whole and self._head is not None:
            self._owner.handle(self, _as_request(self._head))
        else:
            self.transport.resume_reading()

    def _parse(self) -> bool:
        """Returns whether the present request has all arrived."""
        if _TOO_MANY_HEADERS.match(self._received):
            raise h11.RemoteProtocolError("Too many headers.", 431)
        for _ in range(_MAX_CHUNKS_AT_ONCE):
            event = self._http.next_event()
            if event is h11.NEED_DATA:
                return False
            if isinstance(event, h11.EndOfMessage):
                return True
            if isinstance(event, h11.Request):
                self._head = event
                _check_framing(event)
        raise h11.RemoteProtocolError("Too many chunks.", 431)

    def _reject(self, error: h11.RemoteProtocolError, *, is_retry: bool) -> None:
        if error.error_status_hint == 431:
            self._refuse_as_too_large()
        elif not is_retry and _HEAD_WITHOUT_HOST.match(self._received):
            # Health probes often send none. h11 insists on one, and accepts an empty one.
            self._http = _new_parser()
            self._http.receive_data(bytes(self._received).replace(b"\n", b"\nHost:\r\n", 1))
            self._read_request(is_retry=True)
        else:
            self.send(respond(400, "This is not a valid HTTP request."), close=True)

    def _refuse_as_too_large(self) -> None:
        reason = "This request is too large. Clearing this site's cookies may help."
        self.refuse("request_bytes", 431, reason)

    def _await_next_request(self) -> None:
        self._http.start_next_cycle()
        self._received, self._head = bytearray(self._http.trailing_data[0]), None
        self._timer.cancel()
        self._timer = self._loop.call_later(self._timeout, self._time_out)
        self.transport.pause_reading()
        if not self._is_writing:
            self._loop.call_soon(self._read_request)

    def _time_out(self) -> None:
        is_idle = self._answered and not self._received
        if is_idle or self._is_writing:
            self.transport.abort()
        else:
            self.refuse("handshake", 408, "The request did not arrive in time.")

    def _write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def _close_within(self, seconds: float) -> None:
        self._is_closing = True
        self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self.transport.abort)
        half_close(self.transport)
        self.transport.resume_reading()


def _new_parser() -> h11.Connection:
    return h11.Connection(h11.SERVER, max_incomplete_event_size=MAX_REQUEST_BYTES)


def _check_framing(head: h11.Request) -> None:
    """A proxy might believe the other length, and mistake where the next request begins."""
    if {b"content-length", b"transfer-encoding"} <= {name for name, _ in head.headers}:
        raise h11.RemoteProtocolError("The body's length is given twice.")


def _as_request(head: h11.Request) -> Request:
    """The request with its target reduced to a path."""
    headers = Headers()
    for name, value in head.headers:
        headers.set_insecure(name.decode(), value.decode("latin-1"))  # h11 has checked them.
    path = head.target.decode().partition("?")[0]
    if absolute := _ABSOLUTE_TARGET.fullmatch(path):
        if "Host" in headers:
            del headers["Host"]
        headers["Host"], path = absolute["host"], absolute["path"] or "/"
    return Request(path, headers, head.method.decode(), f"HTTP/{head.http_version.decode()}")
