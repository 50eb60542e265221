"""Stored rooms.

A room is a log: a checkpoint of the whole room, then one entry of facts for each decision since.
The log holds only people's ids. Who they are is in a roster beside it, where a name can be erased.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, spell
from attrmatch_shared.engine.timing import DAY, SECOND, Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.groups.membership import Group
from attrmatch_shared.records import validation
from attrmatch_shared.rooms.apply import apply_all
from attrmatch_shared.rooms.facts import Fact
from attrmatch_shared.rooms.inputs import Erase, Merge
from attrmatch_shared.rooms.lobby.names import fit_to_show, generated_name
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Identity, Person, Room

from ..store.base import Change, Drop, Log, Put, Rank, Store, Unrank, Write
from . import listings, pupils, races, tombstones
from .base import (
    BATCH,
    BETWEEN_BATCHES,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Job,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    decode,
    validate_player,
)

ROSTER: Final = "roster/"  # + room id. Map: person's id -> Person
ROOMS_OF: Final = "rooms/"  # + player. Map: id of a room that has their name -> nothing
DEADLINES: Final = "deadlines"  # Ranked list: every room's id, by when to sweep it
EXPIRED: Final = "expired"  # Ranked list: codes of closed rooms, by when they closed
# These are a group's, which is read together with its room.
GROUP: Final = "group/"  # + room id. Map: GROUP_FIELD -> Group
GROUP_FIELD: Final = "group"
NEW_CODES: Final = "new-codes"  # Map: a group's code, once it was changed -> room id, as ASCII
FORMER_CODES: Final = "former-codes"  # Map: one that it had before -> the same

SWEEP_OCCUPIED_EVERY: Final = 30 * SECOND
"""An occupied room sets its own timers. It is swept this often in case its nodes have died."""
_EXPIRY_REMEMBERED: Final = 7 * DAY

_entries: Final = msgpack.Decoder(list[Fact])
_checkpoints: Final = msgpack.Decoder(Room)
_people: Final = msgpack.Decoder(Person)
_groups: Final = msgpack.Decoder(Group)


class RoomLine(Line, frozen=True, tag="room"):
    room: Room

    @property
    def label(self) -> str:
        return f"room {self.room.code}"


class Rooms(ExportedKind[RoomLine]):
    keys = (ROSTER, ROOMS_OF, DEADLINES, EXPIRED)
    line = RoomLine
    plural = "rooms"
    restored_late = True  # Or a room would claim to be the first sight of its deal.

    def __init__(self, writes_for_new: Callable[[Room, Millis | None], list[Write]]) -> None:
        self._writes_for_new = writes_for_new

    async def erase(self, erasure: Erasure) -> int:
        return await _take_out(erasure, erasure.player, Erase(erasure.player))

    async def merge(self, merger: Merger) -> int:
        return await _take_out(merger, merger.source, Merge(merger.source, merger.target))

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        """A room closes by its own timer. What is left to forget is that it was there."""
        while True:
            oldest = await store.page(EXPIRED, 0, BATCH)
            stale = [Unrank(EXPIRED, code) for code, at in oldest if at < now - _EXPIRY_REMEMBERED]
            if not stale:
                return
            await store.write(stale)
            await asyncio.sleep(BETWEEN_BATCHES)

    async def export(self, export: Export) -> AsyncIterator[RoomLine]:
        for id_ in await ids(export.store):
            with export.reading(f"room {id_}"):
                if await export.store.get([(GROUP + id_, GROUP_FIELD)]) != [None]:
                    export.with_groups.append(id_)
                elif room := await load_to_export(export, id_):
                    yield RoomLine(room)

    def validate(self, line: RoomLine, seats: RaceSeats) -> None:
        validation.check_room(line.room)
        for person in line.room.people.values():
            validate_player(person.player)

    async def amended(self, line: RoomLine, since: Hindsight) -> RoomLine | None:
        return None if await is_outdated(line.room, since) else line

    async def restore(self, store: Store, line: RoomLine) -> bool:
        people = {seat: _fit_to_show(each) for seat, each in line.room.people.items()}
        room = replace(line.room, people=people)
        if not await is_free(store, room.code):
            return False
        # A race that has since ended must not be run again, over its own record.
        if room.live_race and await races.is_recorded(store, room.live_race.config.id):
            return False
        writes = self._writes_for_new(room, next_deadline(room))
        return await store.append(Change(room.id, 0, "checkpoint", checkpoint(room), writes))


async def is_outdated(room: Room, since: Hindsight) -> bool:
    """A closed room's last code, members and names are unknown, so none of it may come back."""
    players = {person.player for person in room.people.values()} - {""}
    has_changed = any([await since.heir(player) != player for player in players])
    return has_changed or await since.has_ended("room", room.id)


async def _take_out(job: Job, player: str, input_: Erase | Merge) -> int:
    """Give each of a player's rooms an input that leaves it without their id."""
    store, key = job.store, ROOMS_OF + player
    known = await store.fields(key)
    for id_ in known:
        await job.write([])  # A room does not know whether the job is over, so ask first.
        try:
            await load(store, id_)
        except DamagedDataError:
            await discard(store, id_)  # Nobody can use it, and it holds the name.
        else:
            await job.submit(id_, input_)
        if await knows(store, player, id_):
            await job.write([Drop(key, id_)])
    return len(known)


def checkpoint(room: Room) -> bytes:
    return msgpack.encode(replace(room, people={}, group=None))


async def read_log(store: Store, id_: str, after: int) -> Log | None:
    return await store.read(id_, after, ROSTER + id_, GROUP + id_)


def apply_log(room: Room, log: Log) -> Room:
    """The room that a log leads to, from its checkpoint or else from `room`."""
    if log.checkpoint is not None:
        room = decode(_checkpoints, log.checkpoint)
    room, roster = apply_entries(room, log.entries), log.fields.copy()
    group = decode(_groups, roster.pop(GROUP_FIELD)) if GROUP_FIELD in roster else None
    if any(str(number) not in roster for number in (*room.seats, *room.match.participants)):
        raise DamagedDataError("the roster lacks someone")
    people = {int(number): _fit_to_show(decode(_people, data)) for number, data in roster.items()}
    return replace(room, people=people, group=group)


def _fit_to_show(person: Person) -> Person:
    def fit(old: Identity) -> Identity:
        alias = fit_to_show(old.alias) or generated_name(person.player)
        return Identity(alias, old.avatar, fit_to_show(old.name))

    played_as = person.played_as and fit(person.played_as)
    return replace(person, identity=fit(person.identity), played_as=played_as)


def apply_entries(room: Room, entries: Iterable[bytes]) -> Room:
    facts = [fact for entry in entries for fact in decode(_entries, entry)]
    try:
        return apply_all(room, facts)
    except Exception as error:
        raise DamagedDataError("the facts do not fit the room") from error


async def load(store: Store, id_: str) -> Room | None:
    log = await read_log(store, id_, after=0)
    return None if log is None else apply_log(Room(id_), log)


async def group_of(store: Store, id_: str) -> Group | None:
    """Without reading the room, like `person_in`."""
    (data,) = await store.get([(GROUP + id_, GROUP_FIELD)])
    return None if data is None else decode(_groups, data)


async def person_in(store: Store, id_: str, number: PersonId) -> Person | None:
    (data,) = await store.get([(ROSTER + id_, str(number))])
    return None if data is None else decode(_people, data)


async def people_in(store: Store, id_: str) -> dict[PersonId, Person]:
    rows = await store.fields(ROSTER + id_)
    return {int(number): decode(_people, data) for number, data in rows.items()}


async def load_to_export(export: Export, id_: str) -> Room | None:
    room = await load(export.store, id_)
    if room and room.live_race:
        export.running.add(room.live_race.config.id)
    return room


async def discard(store: Store, id_: str) -> None:
    """Delete a room and its group without reading its log."""
    while log := await store.read(id_, 0, ROSTER + id_):
        writes = [
            Drop(ROSTER + id_),
            Drop(GROUP + id_),
            listings.unlist(id_),
            Unrank(DEADLINES, id_),
        ]
        people = {}
        for number, data in log.fields.items():
            with suppress(DamagedDataError, NewerDataError):
                people[int(number)] = decode(_people, data)
        writes += [Drop(ROOMS_OF + person.player, id_) for person in people.values()]
        with suppress(DamagedDataError, NewerDataError):
            known = Room(id_, people=people, group=await group_of(store, id_))
            writes += pupils.index_writes(known, Room(id_, "closed"), 0)
        await store.append(Change(id_, log.version, "close", b"", writes))


def index_writes(before: Room, room: Room, now: Millis) -> Iterator[Write]:
    if before.people is not room.people:
        yield from _roster_writes(before, room)
    if room.phase == "closed":
        yield Unrank(DEADLINES, room.id)
        if len(room.id) == ROOM_CODE_LENGTH:
            yield Rank(EXPIRED, before.code, now)
            yield from tombstones.writes("room", room.id, now)


def deadline_writes(before: Room, room: Room, deadline: Millis) -> list[Write]:
    if room.is_occupied:
        if before.seats is room.seats or before.is_occupied:
            return []  # Each sweep books the next.
        deadline = min(deadline, room.active_at + SWEEP_OCCUPIED_EVERY)
    return [Rank(DEADLINES, room.id, deadline)]


def _roster_writes(old: Room, new: Room) -> Iterator[Write]:
    roster = ROSTER + new.id
    for number in old.people.keys() - new.people.keys():
        yield Drop(roster, str(number))
    for number, person in new.people.items():
        if person != old.people.get(number):
            yield Put(roster, str(number), msgpack.encode(person))
    before, after = ({person.player for person in room.people.values()} for room in (old, new))
    for player in before - after - {""}:
        yield Drop(ROOMS_OF + player, new.id)
    for player in after - before - {""}:
        yield Put(ROOMS_OF + player, new.id, b"")


async def ids(store: Store) -> list[str]:
    """Of every stored room. Each has a deadline, and one read of them all can miss none."""
    return [id_ for id_, _ in await store.page(DEADLINES, 0, 2**31)]


async def lease_due(store: Store, now: Millis, limit: int) -> list[str]:
    """Rooms that are due to be swept. No other node gets the same ones."""
    return await store.lease(DEADLINES, now, now + SWEEP_OCCUPIED_EVERY, limit)


async def knows(store: Store, player: str, id_: str) -> bool:
    return await store.get([(ROOMS_OF + player, id_)]) != [None]


async def joined_by(store: Store, player: str) -> list[str]:
    """The ids of the rooms that know this player, without their solo rounds and attempts."""
    return [id_ for id_ in await store.fields(ROOMS_OF + player) if len(id_) == ROOM_CODE_LENGTH]


async def has_expired(store: Store, code: str) -> bool:
    return await store.score(EXPIRED, code) is not None


async def is_free(store: Store, code: str) -> bool:
    of_group = await store.get([(NEW_CODES, code), (FORMER_CODES, code)])
    return of_group == [None, None] and await store.score(DEADLINES, code) is None


async def free_code(store: Store) -> str:
    while not await is_free(store, code := spell(secrets.randbits(64), ROOM_CODE_LENGTH)):
        pass
    return code
