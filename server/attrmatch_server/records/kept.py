"""Each player's kept rooms, derived from the rooms."""

from collections.abc import Iterator
from typing import Final

from attrmatch_shared.rooms.state import Room

from ..store.base import Rank, Store, Unrank, Write
from .base import DerivedKind, Erasure, Merger

# Each is + player, and a ranked list of room codes, by when the player got on it.
MEMBER_OF: Final = "member-of/"
OWNER_OF: Final = "owner-of/"


class KeptRooms(DerivedKind):
    keys = (MEMBER_OF, OWNER_OF)

    async def erase(self, erasure: Erasure) -> int:
        return await self._clear(erasure.store, erasure.player)

    async def merge(self, merger: Merger) -> int:
        return await self._clear(merger.store, merger.source)

    async def _clear(self, store: Store, player: str) -> int:
        """The lists change with their rooms. Only what a damaged room left is still here."""
        for key in (prefix + player for prefix in self.keys):
            await store.write([Unrank(key, code) for code in await _all(store, key)])
        return 0


def index_writes(before: Room, room: Room) -> Iterator[Write]:
    old, new = _lists_with(before), _lists_with(room)
    yield from (Unrank(key, room.code) for key in old - new)
    yield from (Rank(key, room.code, room.active_at) for key in new - old)


def _lists_with(room: Room) -> set[str]:
    members = {seat: room.people[seat].player for seat in room.members()}
    owners = [OWNER_OF + player for seat, player in members.items() if seat == room.owner]
    return {*owners, *(MEMBER_OF + player for player in members.values())}


async def latest_of(store: Store, player: str, limit: int) -> list[str]:
    return [code for code, _ in await store.page(MEMBER_OF + player, 0, limit, descending=True)]


async def owned_by(store: Store, player: str) -> list[str]:
    return await _all(store, OWNER_OF + player)


async def unlist(store: Store, player: str, code: str) -> None:
    """For a room that was discarded without being read."""
    await store.write([Unrank(MEMBER_OF + player, code), Unrank(OWNER_OF + player, code)])


async def _all(store: Store, key: str) -> list[str]:
    return [code for code, _ in await store.page(key, 0, 2**31)]
