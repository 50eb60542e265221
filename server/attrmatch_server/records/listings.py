"""The list of public rooms, derived from the rooms."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from msgspec import msgpack

from attrmatch_shared.protocol.shapes import Listing
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views import lobby

from ..store.base import Drop, Put, Store, Write
from .base import DamagedDataError, DerivedKind, Erasure, Merger, NewerDataError, decode

PUBLIC: Final = "public"  # Map: room code -> Listing

_listings: Final = msgpack.Decoder(Listing)


class Listings(DerivedKind):
    keys = (PUBLIC,)

    async def erase(self, erasure: Erasure) -> int:
        return 0  # A listing changes with its room.

    async def merge(self, merger: Merger) -> int:
        return 0  # It holds no player's id.


def index_writes(before: Room, room: Room) -> Iterator[Write]:
    if (listing := lobby.listing(room)) != lobby.listing(before):
        yield Put(PUBLIC, room.id, msgpack.encode(listing)) if listing else unlist(room.id)


def unlist(code: str) -> Write:
    return Drop(PUBLIC, code)


async def codes(store: Store) -> list[str]:
    return list(await store.fields(PUBLIC))


async def public_rooms(store: Store) -> list[Listing]:
    """Those that this release can read. One that it cannot must not hide the others."""
    found = []
    for data in (await store.fields(PUBLIC)).values():
        with suppress(DamagedDataError, NewerDataError):
            found.append(decode(_listings, data))
    return found
