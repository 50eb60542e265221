"""What the nodes that have one room loaded send each other. Any of it may be lost."""

from typing import Final, TypeAlias

from msgspec import DecodeError, Struct, msgpack

from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId, Reaction


class _Message(Struct, frozen=True, gc=False, array_like=True):
    node: str


class Appended(_Message, frozen=True, tag="appended"):
    """A step of the room's log, so that other nodes need not read it."""

    version: int
    # Empty for a checkpoint, which must be read: one from a newer release may hold more than its
    # facts show, and a node that followed those would drop the rest.
    facts: bytes


class Picked(_Message, frozen=True, tag="picked"):
    seat: PersonId
    cards: Cards


class Cheered(_Message, frozen=True, tag="cheered"):
    seat: PersonId | None
    reaction: Reaction


class NodeReport(_Message, frozen=True, tag="report"):
    """One node's spectators, and the round trips that it has measured."""

    watching: int
    round_trips: dict[PersonId, Millis]
    wants_reply: bool


PresenceMessage: TypeAlias = Picked | Cheered | NodeReport
_messages: Final[msgpack.Decoder[Appended | PresenceMessage]] = msgpack.Decoder(
    Appended | PresenceMessage
)


def decode_message(data: bytes) -> Appended | PresenceMessage | None:
    """None for one that this release does not know."""
    try:
        return _messages.decode(data)
    except DecodeError:
        return None
