"""Every kind of record, and what is done to all of them together.

A new kind is a `RecordKind` in a module of its own, and an entry in `KINDS`. Erasure, merging,
expiry, export, import and `check` all go through that list.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Final

from attrmatch_shared.engine.timing import MINUTE, Millis
from attrmatch_shared.records.record import Entrant, record_of
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.state import Room, same_lobby

from ..store.base import Store, StoreError, Write
from . import (
    attempts,
    corrections,
    device_lists,
    erasures,
    groups,
    homework,
    learning,
    listings,
    matches,
    name_resets,
    profiles,
    pupils,
    rooms,
    seen,
    tombstones,
)
from .base import (
    Erasure,
    ExportedKind,
    Merger,
    OvertakenError,
    RecordKind,
    SubmitToRoom,
    has_fields,
)
from .challenges import Challenges
from .history import History
from .races import Finished, Races

_WRITES_A_TURN: Final = 200
_FOR_OTHERS: Final = 0.001  # Long enough for a waiting message to be read and answered.
_STRAGGLERS_WITHIN: Final = MINUTE


def index_writes(before: Room, room: Room, deadline: Millis | None, now: Millis) -> list[Write]:
    """What keeps the indexes in step with a room. A move by itself needs none."""
    writes = [] if deadline is None else rooms.deadline_writes(before, room, deadline)
    if not same_lobby(before, room):
        writes += rooms.index_writes(before, room, now)
        writes += listings.index_writes(before, room)
        writes += groups.index_writes(before, room)
        writes += pupils.index_writes(before, room, now)
        writes += homework.index_writes(before, room)
        writes += seen.index_writes(before, room)
    return writes


_ROOMS: Final = rooms.Rooms(lambda room, deadline: index_writes(Room(room.id), room, deadline, 0))
_HISTORY: Final = History()
_CHALLENGES: Final = Challenges()
_MATCHES: Final = matches.Matches()
RACES: Final = Races(indexes=(_HISTORY, _CHALLENGES, _MATCHES))

# Rooms come before races, so that a race that ends meanwhile is erased, or exported, exactly once.
# Races come before what depends on them. Tombstones come first, so that an export never claims to
# know of an erasure that its records were read before.
KINDS: Final[tuple[RecordKind, ...]] = (
    tombstones.Tombstones(),
    _ROOMS,
    listings.Listings(),
    groups.Groups(_ROOMS),
    pupils.Pupils(),
    RACES,
    _HISTORY,
    _CHALLENGES,
    _MATCHES,
    seen.Seen(),
    attempts.Attempts(),
    profiles.Profiles(),
    learning.Learning(),
    device_lists.DeviceLists(),
    erasures.Erasures(),
)
EXPORTED: Final[tuple[ExportedKind[Any], ...]] = tuple(
    kind for kind in KINDS if isinstance(kind, ExportedKind)
)


async def record_writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """What a race's end, or a change of score or of a name, does to the records."""
    writes = await name_resets.writes(store, before, decision)
    writes += profiles.choice_writes(before, decision.room)
    writes += await homework.round_writes(store, before, decision)
    if decision.leaver:
        writes.append(pupils.leaver_write(decision.leaver, decision.now))
    if decision.traded:
        writes += await corrections.writes(store, RACES, decision.room, decision.traded)
    if decision.ended_room is not None:
        writes += await _race_end_writes(store, decision.ended_room)
    return writes + await matches.record_writes(store, before, decision)


async def _race_end_writes(store: Store, room: Room) -> list[Write]:
    """What records the race that has just ended in this room."""
    if len(room.seats) > _WRITES_A_TURN // 4:  # Ending it was a long turn already.
        await asyncio.sleep(_FOR_OTHERS)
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
            await asyncio.sleep(_FOR_OTHERS)
    return writes


async def holds(store: Store, player: str) -> bool:
    """Whether anything is stored under this id."""
    for key in (key + player for kind in KINDS for key in kind.keys if key.endswith("/")):
        if await has_fields(store, key) or await store.page(key, 0, 1):
            return True
    return False


async def erase(
    store: Store, device: str, submit: SubmitToRoom, now: Callable[[], Millis]
) -> int | None:
    """Erase a device's player everywhere. Returns how many rooms and races had them.

    None if nothing was stored, and then nothing is remembered either. The deleted bytes stay in
    the store's files until `Store.scrub`.
    """
    (standing,) = await device_lists.standings(store, [device])
    if not (standing.owner or standing.is_erasing or await holds(store, device)):
        return None
    return await _carry_out(store, await erasures.begin(store, device, now()), submit, now)


async def finish_erasing(
    store: Store, device: str, submit: SubmitToRoom, now: Callable[[], Millis]
) -> None:
    if intent := await erasures.find(store, device):
        await _carry_out(store, intent, submit, now)
        with suppress(StoreError):  # A server finishes a scrub later by itself.
            await store.scrub()


async def erase_leaver(
    store: Store, player: str, submit: SubmitToRoom, now: Callable[[], Millis]
) -> None:
    """Erase a pupil who was removed, or whose class is gone. The last of them scrubs the files."""
    if await erase(store, player, submit, now) is None:  # An older backup may still have something.
        await store.write(list(tombstones.writes("player", player, now())))
    if await pupils.forget_leaver(store, player):
        with suppress(StoreError):  # A server finishes a scrub later by itself.
            await store.scrub()


async def _carry_out(
    store: Store, intent: erasures.Intent, submit: SubmitToRoom, now: Callable[[], Millis]
) -> int:
    async def write(writes: Sequence[Write]) -> None:
        await erasures.go_on(store, intent, writes, now())

    total, jobs = 0, [Erasure(store, submit, write, id_) for id_ in intent.ids]
    with suppress(OvertakenError):
        # Meanwhile a challenge can copy their name into a new room, as a ghost. So look again.
        while places := sum([await kind.erase(job) for job in jobs for kind in KINDS]):
            total += places
        await erasures.end(store, intent, now())
    return total


async def merge(store: Store, player: str, submit: SubmitToRoom, now: Callable[[], Millis]) -> None:
    """Move to a player the records of all who are being merged into them.

    A request that was under way at the link can still store something under the old id. So a
    merge is over only when a later pass finds nothing.
    """
    linked = await device_lists.find(store, player)
    for source, since in linked.merging.items() if linked else ():
        write = partial(device_lists.go_on_merging, store, player, source, now)
        merger = Merger(store, submit, write, source, player)
        is_late = now() >= since + _STRAGGLERS_WITHIN
        with suppress(OvertakenError):
            await seen.copy(merger)  # Or a race that ended in a merged room could set no record.
            if not sum([await kind.merge(merger) for kind in KINDS]) and is_late:
                await device_lists.end_merge(store, player, source)


async def expire(store: Store, now: Millis, cutoff: Millis | None) -> None:
    for kind in KINDS:
        await kind.expire(store, now, cutoff)
