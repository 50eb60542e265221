"""Every kind of record, and what is done to all of them together.

A new kind is a `RecordKind` in a module of its own, and an entry in `KINDS`. Erasure, merging,
expiry, export, import and `check` all go through that list.
"""

import asyncio
from contextlib import suppress
from typing import Any, Final

from attrmatch_shared.engine.timing import MINUTE, Millis
from attrmatch_shared.records.record import Entrant, record_of
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.state import Room, same_lobby

from ..store.base import Store, Write
from . import device_lists, groups, listings, matches, name_resets, profiles, rooms, seen
from .base import DamagedDataError, Erasure, ExportedKind, Merger, RecordKind, SubmitToRoom
from .challenges import Challenges
from .history import History
from .races import Finished, Races

_WRITES_A_TURN: Final = 200
_ERASING_PASSES: Final = 3
_STRAGGLERS_WITHIN: Final = MINUTE


def index_writes(before: Room, room: Room, deadline: Millis | None, now: Millis) -> list[Write]:
    """What keeps the indexes in step with a room. A move by itself needs none."""
    writes = [] if deadline is None else rooms.deadline_writes(before, room, deadline)
    if not same_lobby(before, room):
        writes += rooms.index_writes(before, room, now)
        writes += listings.index_writes(before, room)
        writes += groups.index_writes(before, room)
        writes += seen.index_writes(before, room)
    return writes


_ROOMS: Final = rooms.Rooms(lambda room, deadline: index_writes(Room(room.id), room, deadline, 0))
_HISTORY: Final = History()
_CHALLENGES: Final = Challenges()
_MATCHES: Final = matches.Matches()
RACES: Final = Races(indexes=(_HISTORY, _CHALLENGES, _MATCHES))

# Rooms come before races, so that a race that ends meanwhile is erased, or exported, exactly once.
# Races come before what depends on them. Device lists come last, so that an erasure that was
# interrupted can be asked for again from any of the player's devices.
KINDS: Final[tuple[RecordKind, ...]] = (
    _ROOMS,
    listings.Listings(),
    groups.Groups(_ROOMS),
    RACES,
    _HISTORY,
    _CHALLENGES,
    _MATCHES,
    seen.Seen(),
    profiles.Profiles(),
    device_lists.DeviceLists(),
)
EXPORTED: Final[tuple[ExportedKind[Any], ...]] = tuple(
    kind for kind in KINDS if isinstance(kind, ExportedKind)
)


async def record_writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """What a race's end, or a change of score or of a name, does to the records."""
    writes = await name_resets.writes(store, before, decision)
    writes += profiles.choice_writes(before, decision.room)
    if decision.ended_room is not None:
        writes += await _race_end_writes(store, decision.ended_room)
    return writes + await matches.record_writes(store, before, decision)


async def _race_end_writes(store: Store, room: Room) -> list[Write]:
    """What records the race that has just ended in this room."""
    record = record_of(room)
    players = {run.seat: room.people[run.seat].player for run in record.runs}
    first_races = await seen.first_races(store, list(players.values()), record.config.deal)
    entrants = {}
    for (seat, player), first in zip(players.items(), first_races, strict=True):
        identity, program = room.identity_of(seat), room.people[seat].program
        entrant = Entrant(player, "", first == record.config.id, "", identity.avatar, program)
        entrants[seat] = entrant.named(identity)
    writes: list[Write] = []
    for write in RACES.writes(Finished(record, entrants)):
        writes.append(write)
        if len(writes) % _WRITES_A_TURN == 0:  # A race of 200 has over a thousand.
            await asyncio.sleep(0)
    return writes


async def erase(store: Store, player: str, submit: SubmitToRoom) -> int:
    """Erase a player everywhere. Returns how many rooms and races had them.

    The deleted bytes stay in the store's files until `Store.scrub`.
    """
    linked, total = None, 0
    with suppress(DamagedDataError):
        linked = await device_lists.find(store, player)
    for id_ in (*linked.merging, player) if linked else (player,):
        erasure = Erasure(store, id_, submit)
        # Meanwhile a challenge can copy their name into a new room, as a ghost, and their other
        # devices can play. So look again.
        for number in range(_ERASING_PASSES):
            places = sum([await kind.erase(erasure) for kind in KINDS])
            total += places
            if not places and (number or not linked):
                break
    return total


async def merge(store: Store, player: str, submit: SubmitToRoom, now: Millis) -> None:
    """Move to a player the records of all who are being merged into them.

    A request that was under way at the link can still store something under the old id. So a
    merge is over only when a later pass finds nothing.
    """
    linked = await device_lists.find(store, player)
    for source, since in linked.merging.items() if linked else ():
        merger = Merger(store, source, player, submit)
        await seen.copy(merger)  # Or a race that ended in a merged room could set no record.
        places = sum([await kind.merge(merger) for kind in KINDS])
        if not places and now >= since + _STRAGGLERS_WITHIN:
            await device_lists.end_merge(store, player, source)


async def expire(store: Store, now: Millis, cutoff: Millis | None) -> None:
    for kind in KINDS:
        await kind.expire(store, now, cutoff)
