"""Taking typed names out of finished races. Apart from erasure, nothing else changes those."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.state import Identity, Room

from ..store.base import Store, Write
from . import matches, races, tombstones
from .base import DamagedDataError


async def writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """Listing a room publicly resets every name in what its visitors are sent a link to."""
    room, number, now = decision.room, decision.name_reset, decision.now
    if room.ever_listed and not before.ever_listed:
        return await _resetting(store, room, await _present_races(store, room), room.people, now)
    if number is None or number not in before.people:
        return []
    participant, present = before.match.participants.get(number), await _present_races(store, room)
    ids = {number, *(participant.former_ids if participant else ())}
    # In earlier matches another name may be another child's, who had the same tablet.
    leaders = (run for past in room.history.matches for run in past.leaders.values())
    earlier = {*room.earlier_races, *(replay for replay, seat in leaders if seat in ids)} - present
    name = before.people[number].identity.name
    return [
        *await _resetting(store, before, present, ids, now),
        *await _resetting(store, before, earlier, ids, now, only=name),
    ]


async def _present_races(store: Store, room: Room) -> set[str]:
    """The last race, and the rounds of the match."""
    found = {each.last_run[0] for each in room.match.participants.values()}
    found.update([room.race.config.id] if room.race else ())
    with suppress(DamagedDataError):  # Nobody can open it, and it must not break the room.
        if room.match.id and (match := await matches.find(store, room.match.id)):
            found.update(each.replay for each in match.rounds.values())
    return found


async def _resetting(
    store: Store,
    room: Room,
    replays: Collection[str],
    ids: Collection[PersonId],
    now: Millis,
    only: str | None = None,
) -> list[Write]:
    people = {each.player: each.identity for each in map(room.people.get, ids) if each}
    found: list[Write] = []
    for replay in replays:
        with suppress(DamagedDataError):
            entrants = await races.find_entrants(store, [(replay, seat) for seat in ids])
            for seat, entrant in zip(ids, entrants, strict=True):
                if entrant and not entrant.generated and only in (None, entrant.name):
                    own = people.get(entrant.player)
                    renamed = entrant.named(Identity(own.alias, own.avatar)) if own else entrant
                    found.append(races.entrant_write(replay, seat, renamed))
                    found += tombstones.writes("name", races.run_id(replay, seat), now)
        await asyncio.sleep(0)
    return found
