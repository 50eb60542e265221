"""An open websocket, on the Sans-I/O layer of `websockets`.

That layer parses and validates frames. This module joins fragments, pings, closes, and bounds
what one socket may cost. Unlike the library's asyncio layer, it needs no task for each socket.

Frames are read by `short_frames` until one is of any other kind. The parser then reads that
socket's until it is between two messages again.
"""

import asyncio
import math
import os
import time
from collections.abc import Callable
from typing import Final

from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side, State

from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.refusals import Refusal

from ..buckets import Bucket
from ..config import Limits
from ..metrics import Metrics
from ..peer import Handler, Peer
from .outbox import half_close, outbox_of
from .short_frames import MAX_PAYLOAD, MESSAGE, length_of, split_short_frame

# A large burst is read a slice at a time, with pauses in which other sockets are served.
_READ_AT_ONCE: Final = 512
_READ_PAUSE: Final = 0.002
# The round trip is the median of the last few pings.
_READINGS_KEPT: Final = 9
_READINGS_AT_ONCE: Final = 5
_UNANSWERED_PINGS: Final = 2
_PING_GRID: Final = 0.02  # Ping times are rounded to this, so the loop wakes less often.
_CLOSING_SECONDS: Final = 1.0
_CLOSING_BYTES: Final = 2**20
_PING_HEADER: Final = b"\x89\x04"


def next_tick(due: float, now: float, interval: float) -> float:
    """The next time on the original schedule that is at least half an interval away.

    Counting from `now` would bunch up all the sockets whose ticks one stall had delayed.
    """
    skipped = round((now - due) / interval)
    return due + (skipped + 1) * interval


class WebSocket(asyncio.Protocol):
    __slots__ = (
        "_allowance",
        "_fragments",
        "_ignored_bytes",
        "_limits",
        "_loop",
        "_metrics",
        "_on_lost",
        "_open",
        "_outbox",
        "_ping",
        "_pings_missed",
        "_pings_wanted",
        "_protocol",
        "_readings",
        "_session",
        "_tick_at",
        "_timer",
        "_transport",
        "_unparsed",
        "_uses_parser",
        "address",
    )

    def __init__(
        self,
        transport: asyncio.Transport,
        address: str,
        limits: Limits,
        metrics: Metrics,
        open_session: Callable[[Peer], Handler],
        on_lost: Callable[["WebSocket"], None],
    ) -> None:
        self.address = address
        self._transport = transport
        self._on_lost = on_lost
        self._limits = limits
        self._metrics = metrics
        self._loop = asyncio.get_running_loop()
        self._outbox = outbox_of(self._loop)
        self._protocol = Protocol(Side.SERVER, max_size=limits.max_message_bytes)
        self._session = open_session(self)
        self._allowance = Bucket(3 * limits.max_messages, limits.max_messages)
        self._open = True
        self._uses_parser = limits.max_message_bytes < MAX_PAYLOAD
        self._unparsed = 0  # Bytes that the parser has taken, and not yet given back as frames.
        self._fragments = b""
        self._ignored_bytes = 0
        self._ping: tuple[bytes, float] | None = None
        self._pings_wanted = self._pings_missed = 0
        self._readings: list[int] = []
        hello_by = self._loop.time() + limits.handshake_seconds
        self._tick_at = math.ceil(hello_by / _PING_GRID) * _PING_GRID
        self._timer = self._loop.call_at(self._tick_at, self._tick)
        transport.set_write_buffer_limits(limits.max_unread_bytes)

    def send(self, frames: bytes) -> None:
        if self._open:
            self._outbox.add(self._transport, frames)

    def close(self, code: int, reason: str) -> None:
        if self._open:
            self._protocol.send_close(code, reason)
            self._flush()

    def measure(self) -> None:
        self._pings_wanted = _READINGS_AT_ONCE if len(self._readings) < _READINGS_KEPT else 1
        if self._ping is None:
            self._send_ping()

    def data_received(self, data: bytes) -> None:
        if not self._open:
            self._discard(data)
            return
        if len(data) > _READ_AT_ONCE:
            self._transport.pause_reading()
            self._loop.call_later(_READ_PAUSE, self._resume_reading, data[_READ_AT_ONCE:])
            data = data[:_READ_AT_ONCE]
        while data and self._open and not self._uses_parser:
            if frame := split_short_frame(data):
                kind, payload, data = frame
                if kind == MESSAGE:
                    self._on_message(payload)
                else:
                    self._on_pong(payload)
            else:
                self._uses_parser = True
        if data and self._open:
            self._parse(data)

    def pause_writing(self) -> None:
        """The client has stopped reading. A close frame would only join the queue."""
        self._abort_for_limit("unread_bytes")

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        self._timer.cancel()
        self._session.closed()
        # Break the reference cycles, so that memory is freed now and not at a rare collection.
        self._protocol.parser.close()
        self._protocol.parser_exc = None
        del self._session
        self._on_lost(self)

    def _resume_reading(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()
            self.data_received(data)

    def _parse(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        self._unparsed += len(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and self._open:
                self._unparsed -= length_of(len(event.data))
                self._on_frame(event.opcode, bytes(event.data), is_last=event.fin)
        if not self._unparsed and self._protocol.current_size is None:
            self._uses_parser = self._limits.max_message_bytes < MAX_PAYLOAD
        if self._protocol.writes:
            self._flush()

    def _on_frame(self, opcode: Opcode, payload: bytes, *, is_last: bool) -> None:
        is_data = opcode is Opcode.BINARY or opcode is Opcode.CONT
        if opcode is Opcode.PONG:
            self._on_pong(payload)
        elif is_data and is_last:
            message, self._fragments = self._fragments + payload, b""
            self._on_message(message)
        elif self._close_if_flooding(self._allowance.spend()):
            return
        elif is_data:
            self._fragments += payload
        elif opcode is Opcode.TEXT:
            self._close_for_limit("text", Close.UNSUPPORTED_DATA, "Send binary msgpack, not text.")

    def _on_message(self, message: bytes) -> None:
        left = self._allowance.spend()
        if left >= 0:
            self._session.receive(message)
        elif not self._close_if_flooding(left):
            self._session.refuse_message(message, Refusal.TOO_MANY_MESSAGES())

    def _on_pong(self, payload: bytes) -> None:
        if self._ping is not None and payload == self._ping[0]:
            self._record_round_trip(self._ping[1])
        else:
            self._close_if_flooding(self._allowance.spend())

    def _close_if_flooding(self, left: float) -> bool:
        """Close the socket if it has overspent by a whole burst. Returns whether it has."""
        floods = left < -self._allowance.size
        if floods:
            self._close_for_limit("messages", Close.FLOODING, Refusal.TOO_MANY_MESSAGES.english)
        return floods

    def _close_for_limit(self, limit: str, code: Close, reason: str) -> None:
        self._metrics.cut_offs.labels(limit).inc()
        if self._protocol.state is State.OPEN:
            self.close(code, reason)

    def _flush(self) -> None:
        """Write the frames that the parser has queued: pongs and the close frame."""
        if not self._open:
            return
        self._outbox.write_now(self._transport, b"".join(self._protocol.data_to_send()))
        if self._protocol.state is not State.OPEN:
            self._open = False
            self._timer.cancel()
            self._timer = self._loop.call_later(_CLOSING_SECONDS, self._transport.abort)
            half_close(self._transport)
            self._loop.call_soon(self._session.closed)

    def _discard(self, data: bytes) -> None:
        self._ignored_bytes += len(data)
        if self._ignored_bytes > _CLOSING_BYTES:
            self._transport.pause_reading()

    def _abort_for_limit(self, limit: str) -> None:
        self._metrics.cut_offs.labels(limit).inc()
        self._open = False
        self._transport.abort()

    def _tick(self) -> None:
        interval = self._limits.keepalive_seconds
        self._tick_at = next_tick(self._tick_at, self._loop.time(), interval)
        self._timer = self._loop.call_at(self._tick_at, self._tick)
        self._pings_missed = 0 if self._ping is None else self._pings_missed + 1
        if not self._session.player:
            self._close_for_limit("handshake", Close.TIMED_OUT, "No hello came in time.")
        elif self._pings_missed >= _UNANSWERED_PINGS:
            self._close_for_limit("keepalive", Close.TIMED_OUT, "Pings went unanswered.")
        elif self._ping is None:
            self._send_ping()

    def _send_ping(self) -> None:
        # The payload cannot be guessed, so a client cannot answer before it is asked.
        if self._open:
            payload = os.urandom(4)
            self._ping = (payload, time.monotonic())
            self._outbox.write_now(self._transport, _PING_HEADER + payload)

    def _record_round_trip(self, sent_at: float) -> None:
        reading = round((time.monotonic() - sent_at) * 1000)
        self._readings.append(reading)
        del self._readings[:-_READINGS_KEPT]
        self._ping, self._pings_missed = None, 0
        self._session.measured(sorted(self._readings)[(len(self._readings) - 1) // 2])
        self._pings_wanted -= 1
        if self._pings_wanted > 0:
            self._send_ping()
