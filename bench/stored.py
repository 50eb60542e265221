"""Data folders with a past: one race or one kept room stored many times, or a class's term."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_server.opening import open_store
from attrmatch_server.records import catalog, history, races, rooms, seen
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Change, Put, Rank, Store, Write
from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, long_id, new_deal_code, spell
from attrmatch_shared.engine.timing import DAY, SECOND
from attrmatch_shared.groups.membership import pupils
from attrmatch_shared.protocol.kept import KeepRoom
from attrmatch_shared.records.record import Entrant, record_of
from attrmatch_shared.rooms.inputs import Depart, Manage, Wake
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room

from .progress import FIRST_MONDAY, Term, simulate
from .rehearsal import Rehearsal

_SEATS: Final = (1, 2, 3, 4)
_STORED_AT_ONCE: Final = 500


async def store_races(data: Path, total: int) -> None:
    record = record_of(_after_a_race().room)
    record = replace(record, config=replace(record.config, match=None))
    players = [player_id(str(number)) for number in range(total)]
    async with open_store(data, None) as store:
        for start in range(0, total, _STORED_AT_ONCE):
            writes: list[Write] = []
            for number in range(start, min(start + _STORED_AT_ONCE, total)):
                config = replace(record.config, id=long_id("race", number))
                entrants = {seat: Entrant(random.choice(players), "Racer", True) for seat in _SEATS}
                writes += catalog.RACES.writes(
                    races.Finished(replace(record, config=config), entrants)
                )
            await store.write(writes)


async def store_rounds(data: Path, redis: str | None, tokens: Sequence[str], each: int) -> None:
    """Copies of a whole Full deck cleared alone, and as many deals seen, for each player."""
    record = record_of(_after_a_race(seats=(1,)).room)
    async with open_store(data, redis) as store:
        for player, start in product(map(player_id, tokens), range(0, each, _STORED_AT_ONCE)):
            writes: list[Write] = []
            for number in range(start, min(start + _STORED_AT_ONCE, each)):
                id_, deal = long_id(player, number), new_deal_code("full", random.getrandbits(128))
                own = replace(record, config=replace(record.config, id=id_, match=None))
                writes += catalog.RACES.writes(races.Finished(own, {1: Entrant(player, "Racer")}))
                writes.append(Put(seen.SEEN + player, deal, id_.encode()))
            await store.write(writes)


async def store_term(store: Store, code: str, term: Term, copies: int = 1, seed: int = 0) -> int:
    """Give a class's pupils simulated histories that end last week. Returns how many rounds."""
    room = await rooms.load(store, code)
    if room is None or room.group is None:
        raise LookupError(f"{code} is no class")
    weeks_on = (round(time.time() * SECOND) - FIRST_MONDAY) // (7 * DAY) - term.weeks
    total = 0
    for number, (*_, played) in zip(pupils(room.group), cycle(simulate(seed, term))):
        player, writes = room.people[number].player, list[Write]()
        for index, summary in enumerate(played * copies):
            replay, at = long_id(player, index), summary.round.started_at + weeks_on * 7 * DAY
            moved = replace(summary, round=replace(summary.round, replay=replay, started_at=at))
            writes.append(Put(history.SUMMARIES + player, replay, msgpack.encode(moved)))
            writes.append(Rank(history.HISTORY + player, replay, at))
        await store.write(writes)
        total += len(played) * copies
    return total


async def store_kept_rooms(data: Path, total: int) -> None:
    """Each has four members, who raced in it yesterday."""
    rehearsal = _after_a_race()
    rehearsal.bring(Manage(rehearsal.room.people[1].player, KeepRoom(0, "", "Friday club")))
    for number, seat in rehearsal.room.seats.items():
        if seat.connection:
            rehearsal.bring(Depart(number, seat.connection, rehearsal.now))
    rehearsal.now += DAY
    idle = rehearsal.bring(Wake()).room
    async with open_store(data, None) as store:
        for start in range(0, total, _STORED_AT_ONCE):
            numbers = range(start, min(start + _STORED_AT_ONCE, total))
            await asyncio.gather(*(store.append(_copy_of(idle, number)) for number in numbers))


def _copy_of(room: Room, number: int) -> Change:
    people = {
        seat: replace(person, player=player_id(f"{number}/{seat}"))
        for seat, person in room.people.items()
    }
    code = spell(number, ROOM_CODE_LENGTH)
    room = replace(
        room, id=code, people=people, group=room.group and replace(room.group, code=code)
    )
    writes = catalog.index_writes(Room(room.code), room, next_deadline(room), room.active_at)
    return Change(room.code, 0, "checkpoint", rooms.checkpoint(room), writes)


def _after_a_race(seats: Sequence[int] = _SEATS) -> Rehearsal:
    rehearsal = Rehearsal("22222", round(time.time() * SECOND) - DAY)
    deque(rehearsal.seat([player_id(str(seat)) for seat in seats]))
    deque(rehearsal.race())
    return rehearsal
