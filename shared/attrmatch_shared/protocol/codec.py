"""Messages to bytes and back: one msgpack map in one binary websocket message."""

from typing import Final

import msgspec

from .errors import Refused
from .events import ServerMessage
from .requests import ClientMessage, Count

PROTOCOL_VERSION: Final = 1


class _Envelope(msgspec.Struct):
    seq: Count | None = None
    type: str | None = None


encode: Final = msgspec.msgpack.Encoder().encode

# Decoding straight into types means that no input can build a large object first.
_requests: Final[msgspec.msgpack.Decoder[ClientMessage]] = msgspec.msgpack.Decoder(ClientMessage)
_events: Final[msgspec.msgpack.Decoder[ServerMessage]] = msgspec.msgpack.Decoder(ServerMessage)
_envelopes: Final = msgspec.msgpack.Decoder(_Envelope)
_UNREADABLE: Final = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_EVENT_TYPES: Final = frozenset(kind.__struct_config__.tag for kind in ServerMessage.__args__)


def decode_request(data: bytes) -> ClientMessage:
    try:
        return _requests.decode(data)
    except _UNREADABLE as error:
        raise Refused("malformed", f"This message cannot be read: {str(error)[:200]}") from None


def salvage_seq(data: bytes) -> int | None:
    """The `seq` of a message that is otherwise unreadable, so that its sender gets an answer."""
    try:
        return _envelopes.decode(data).seq
    except _UNREADABLE:
        return None


def decode_event(data: bytes) -> ServerMessage | None:
    """None for a type of event that only a later release knows."""
    try:
        return _events.decode(data)
    except msgspec.ValidationError:
        if _envelopes.decode(data).type in _EVENT_TYPES:
            raise
        return None
