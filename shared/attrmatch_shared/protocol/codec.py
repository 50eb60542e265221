"""Messages to bytes and back: one msgpack map in one binary websocket message."""

from typing import Any, Final, cast

import msgspec
from msgspec.inspect import NoneType, StructType, Type, UnionType, VarTupleType, type_info

from ..refusals import Refusal
from .base import Count
from .events import ServerMessage
from .requests import ClientMessage

PROTOCOL_VERSION: Final = 1


class _Envelope(msgspec.Struct):
    seq: Count | None = None


encode: Final = msgspec.msgpack.Encoder().encode

# Decoding straight into types means that no input can build a large object first.
_requests: Final[msgspec.msgpack.Decoder[ClientMessage]] = msgspec.msgpack.Decoder(ClientMessage)
_events: Final[msgspec.msgpack.Decoder[ServerMessage]] = msgspec.msgpack.Decoder(ServerMessage)
_envelopes: Final = msgspec.msgpack.Decoder(_Envelope)
_UNREADABLE: Final = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_EVENT_TYPES: Final = {kind.__struct_config__.tag: kind for kind in ServerMessage.__args__}


def decode_request(data: bytes) -> ClientMessage:
    try:
        return _requests.decode(data)
    except _UNREADABLE as error:
        raise Refusal.UNREADABLE(detail=str(error)[:200]) from None


def salvage_seq(data: bytes) -> int | None:
    """The `seq` of a message that is otherwise unreadable, so that its sender gets an answer."""
    try:
        return _envelopes.decode(data).seq
    except _UNREADABLE:
        return None


def decode_event(data: bytes) -> ServerMessage | None:
    """Reads what later releases may add: new values stay as text, and a new type gives None."""
    try:
        return _events.decode(data)
    except msgspec.ValidationError:
        message = msgspec.msgpack.decode(data)
    kind = _EVENT_TYPES.get(message["type"])
    return None if kind is None else cast(ServerMessage, _unchecked(message, type_info(kind)))


def _unchecked(value: Any, kind: Type) -> Any:
    """Plain msgpack values built into their structs and tuples, whatever they hold."""
    if value is None:
        return None
    match kind:
        case StructType(cls=struct, fields=fields):
            sent = (field for field in fields if field.name in value)
            return struct(**{each.name: _unchecked(value[each.name], each.type) for each in sent})
        case VarTupleType(item_type=item):
            return tuple(_unchecked(each, item) for each in value)
        case UnionType(types=members):
            return _unchecked(value, next(m for m in members if not isinstance(m, NoneType)))
    return value
