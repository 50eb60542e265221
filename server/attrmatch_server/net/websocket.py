"""An open websocket, on the Sans-I/O layer of `websockets`.

That layer parses and validates frames. This module joins fragments, pings, closes, and bounds
what one socket may cost. It needs no task, which is most of what it saves over the asyncio layer.
"""

import asyncio
import secrets
import statistics
import time
from collections.abc import Callable
from typing import Final

from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side, State

from attrmatch_shared.protocol.errors import Close, Refused

from ..buckets import Bucket
from ..live.node import Node
from ..live.session import Session

_PARSED_AT_ONCE: Final = 1024  # So that a flood is noticed before all of it is parsed.
_READINGS_KEPT: Final = 9
_READINGS_AT_ONCE: Final = 5
_UNANSWERED_PINGS: Final = 2
_CLOSING_SECONDS: Final = 1.0
_CLOSING_BYTES: Final = 2**20


class WebSocket(asyncio.Protocol):
    def __init__(
        self,
        transport: asyncio.Transport,
        address: str,
        node: Node,
        build: str,
        on_lost: Callable[[], None],
    ) -> None:
        self.address = address
        self._transport = transport
        self._on_lost = on_lost
        self._services = node.services
        limits = node.services.config.limits
        self._protocol = Protocol(Side.SERVER, max_size=limits.max_message_bytes)
        self._session = Session(node, self, build)
        self._allowance = Bucket(3 * limits.max_messages, limits.max_messages)
        self._open = True
        self._fragments = b""
        self._ignored_bytes = 0
        self._ping: tuple[bytes, float] | None = None
        self._pings_wanted = self._pings_missed = 0
        self._readings: list[int] = []
        self._timer = asyncio.get_running_loop().call_later(limits.handshake_seconds, self._tick)
        transport.set_write_buffer_limits(limits.max_unread_bytes)

    def send(self, frames: bytes) -> None:
        if self._open:
            try:
                self._transport.write(frames)
            except RuntimeError:  # uvloop has closed it, and is about to say so.
                self._open = False

    def close(self, code: int, reason: str) -> None:
        if self._open:
            self._protocol.send_close(code, reason)
            self._flush()

    def measure(self) -> None:
        self._pings_wanted = _READINGS_AT_ONCE
        if self._ping is None:
            self._send_ping()

    def data_received(self, data: bytes) -> None:
        if not self._open:
            self._drain(data)
            return
        protocol = self._protocol
        for start in range(0, len(data), _PARSED_AT_ONCE):
            protocol.receive_data(data[start : start + _PARSED_AT_ONCE])
            for event in protocol.events_received():
                if self._open and isinstance(event, Frame):
                    self._take(event)
            if protocol.writes:
                self._flush()
            if not self._open:
                return

    def pause_writing(self) -> None:
        """The client has stopped reading. A close frame would only join the queue."""
        self._cut_off("unread_bytes")

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        self._timer.cancel()
        self._protocol.parser.close()  # It refers back to the protocol; free both now.
        self._session.closed()
        self._on_lost()

    def _take(self, frame: Frame) -> None:
        opcode = frame.opcode
        if opcode is Opcode.PONG and self._ping is not None and frame.data == self._ping[0]:
            self._ponged(self._ping[1])
            return
        left = self._allowance.spend()
        if left < -self._allowance.size:
            self._refuse_socket("messages", Close.FLOODING, "Too many messages. Slow down.")
        elif opcode is Opcode.TEXT:
            self._refuse_socket("text", Close.UNSUPPORTED_DATA, "Send binary msgpack, not text.")
        elif opcode is Opcode.BINARY or opcode is Opcode.CONT:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, b""
                if left >= 0:
                    self._session.receive(message)
                else:
                    refusal = Refused("rate_limited", "Too many messages. Slow down.")
                    self._session.refuse_message(message, refusal)

    def _refuse_socket(self, limit: str, code: Close, reason: str) -> None:
        self._services.metrics.cut_offs.labels(limit).inc()
        if self._protocol.state is State.OPEN:
            self.close(code, reason)

    def _flush(self) -> None:
        """Write what the protocol has to say for itself: pings, pongs and its closing words."""
        self.send(b"".join(self._protocol.data_to_send()))
        if self._open and self._protocol.state is not State.OPEN:
            self._open = False
            self._timer.cancel()
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(_CLOSING_SECONDS, self._transport.abort)
            # Half-close and keep reading: closing on unread data would lose the close frame.
            if not self._transport.is_closing():
                self._transport.write_eof()
            loop.call_soon(self._session.closed)

    def _drain(self, data: bytes) -> None:
        self._ignored_bytes += len(data)
        if self._ignored_bytes > _CLOSING_BYTES:
            self._transport.pause_reading()

    def _cut_off(self, limit: str) -> None:
        self._services.metrics.cut_offs.labels(limit).inc()
        self._open = False
        self._transport.abort()

    def _tick(self) -> None:
        interval = self._services.config.limits.keepalive_seconds
        self._timer = asyncio.get_running_loop().call_later(interval, self._tick)
        self._pings_missed = 0 if self._ping is None else self._pings_missed + 1
        if not self._session.player:
            self._refuse_socket("handshake", Close.TIMED_OUT, "No hello came in time.")
        elif self._pings_missed >= _UNANSWERED_PINGS:
            self._refuse_socket("keepalive", Close.TIMED_OUT, "Pings went unanswered.")
        elif self._ping is None:
            self._send_ping()

    def _send_ping(self) -> None:
        # The payload cannot be guessed, so a client cannot answer before it is asked.
        if self._open:
            self._ping = (secrets.token_bytes(4), time.monotonic())
            self._protocol.send_ping(self._ping[0])
            self._flush()

    def _ponged(self, sent_at: float) -> None:
        reading = round((time.monotonic() - sent_at) * 1000)
        self._readings = [*self._readings, reading][-_READINGS_KEPT:]
        self._ping, self._pings_missed = None, 0
        self._session.measured(statistics.median_low(self._readings))
        self._pings_wanted -= 1
        if self._pings_wanted > 0:
            self._send_ping()
