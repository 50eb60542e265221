"""The base classes and field types of every message."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**48)]
CardId: TypeAlias = Annotated[int, Meta(ge=0, le=80)]
Text: TypeAlias = Annotated[str, Meta(max_length=500)]
Nonce: TypeAlias = Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]


class Message(Struct, frozen=True, gc=False, tag_field="type"):
    """Anything that a client sends."""


class Request(Message, frozen=True):
    """A message that gets exactly one answer, which carries the same `seq`."""

    seq: Count


class Query(Request, frozen=True):
    """A request that needs no room. An `id` may be a whole link."""


class Event(Struct, frozen=True, gc=False, tag_field="type", omit_defaults=True):
    """Anything that the server sends. A field at its default is left out."""


class Answer(Event, frozen=True):
    """The one answer to the request with this `seq`, unless that is an `error`."""

    seq: int


class Shape(Struct, frozen=True, gc=False):
    """A part of a message. Every field is always sent, with nil for none."""
