"""Two indexes that are written in the same step as a class's room: its cards, and its leavers.

A leaver is a pupil who was removed, or whose class is gone. They are listed until they have been
erased, so that any node can do it.
"""

from collections.abc import AsyncIterator, Iterator
from typing import Final

from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.groups.classroom import card_codes
from attrmatch_shared.groups.membership import pupils
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from .base import (
    BATCH,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    RaceSeats,
    validate_player,
)
from .players import link_hash

CARDS: Final = "cards"  # Map: hash of a card's code or secret -> room id and the card, as ASCII
LEAVERS: Final = "leavers"  # Ranked list: players, by when to erase them

_LEASE: Final = 30 * SECOND
_ASKER_FIRST: Final = 10 * SECOND  # The node that was asked to do it does so at once.


class Leaver(Line, frozen=True, tag="leaver"):
    player: str

    @property
    def label(self) -> str:
        return f"The erasure of the pupil {self.player}"


class Pupils(ExportedKind[Leaver]):
    keys = (CARDS, LEAVERS)
    line = Leaver
    plural = "pupils to be erased"
    restored_late = True  # Or a server could erase them before their records were there.

    async def erase(self, erasure: Erasure) -> int:
        return 0  # A card goes with its pupil's place in the room.

    async def merge(self, merger: Merger) -> int:
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        pass

    async def export(self, export: Export) -> AsyncIterator[Leaver]:
        for player, _ in await export.store.page(LEAVERS, 0, 2**31):
            yield Leaver(player)

    def validate(self, line: Leaver, seats: RaceSeats) -> None:
        validate_player(line.player or "missing")

    async def amended(self, line: Leaver, since: Hindsight) -> Leaver | None:
        return line if await since.heir(line.player) == line.player else None

    async def restore(self, store: Store, line: Leaver) -> bool:
        is_new = await store.score(LEAVERS, line.player) is None
        await store.write([leaver_write(line.player, 0)])
        return is_new


def index_writes(before: Room, room: Room, now: Millis) -> Iterator[Write]:
    if before.group is room.group:
        return
    old, new = _cards(before), _cards(room)
    for card in old - new:
        yield from (Drop(CARDS, link_hash(code)) for code in card_codes(card))
    for card in new - old:
        place = f"{room.id} {card}".encode()
        yield from (Put(CARDS, link_hash(code), place) for code in card_codes(card))
    if room.phase == "closed" and before.group:
        for person in filter(None, map(before.people.get, pupils(before.group))):
            yield leaver_write(person.player, now)


def _cards(room: Room) -> set[str]:
    return {each.card for each in room.group.members.values() if each.card} if room.group else set()


async def find_card(store: Store, code: str) -> tuple[str, str] | None:
    """The id of the room that has the card with this code or secret, and that card."""
    (data,) = await store.get([(CARDS, link_hash(code))])
    room, _, card = (data or b"").decode().partition(" ")
    return (room, card) if card else None


def leaver_write(player: str, now: Millis) -> Write:
    return Rank(LEAVERS, player, now + _ASKER_FIRST)


async def lease_leavers(store: Store, now: Millis) -> list[str]:
    """No other node gets the same ones."""
    return await store.lease(LEAVERS, now, now + _LEASE, BATCH)


async def forget_leaver(store: Store, player: str) -> bool:
    """Returns whether that was the last."""
    await store.write([Unrank(LEAVERS, player)])
    return not await store.count(LEAVERS)
