"""Stored rooms.

A room is a log: a checkpoint of the whole room, then one entry of facts for each decision since.
The log names seats. Who sits in them is in a roster beside it, where a name can be erased.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH
from attrmatch_shared.engine.timing import DAY, SECOND, Millis
from attrmatch_shared.records import validation
from attrmatch_shared.rooms.apply import apply_all
from attrmatch_shared.rooms.facts import Fact
from attrmatch_shared.rooms.inputs import Forget, Merge
from attrmatch_shared.rooms.names import MAX_TITLE_LENGTH, fit_to_show, generated_name
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Person, Room

from ..store.base import Change, Drop, Log, Put, Rank, Store, Unrank, Write
from . import listings, races
from .base import (
    BATCH,
    BETWEEN_BATCHES,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    SubmitToRoom,
    decode,
    validate_player,
)

ROSTER: Final = "roster/"  # + room code. Map: seat -> Person
ROOMS_OF: Final = "rooms/"  # + player. Map: code of a room that has their name -> nothing
DEADLINES: Final = "deadlines"  # Ranked list: every room's code, by when to sweep it
EXPIRED: Final = "expired"  # Ranked list: codes of closed rooms, by when they closed

SWEEP_OCCUPIED_EVERY: Final = 30 * SECOND
"""An occupied room sets its own timers. It is swept this often in case its nodes have died."""
_EXPIRY_REMEMBERED: Final = 7 * DAY

_entries: Final = msgpack.Decoder(list[Fact])
_checkpoints: Final = msgpack.Decoder(Room)
_people: Final = msgpack.Decoder(Person)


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
        player = erasure.player
        return await _take_out(erasure.store, player, erasure.submit, Forget(player))

    async def merge(self, merger: Merger) -> int:
        input_ = Merge(merger.source, merger.target)
        return await _take_out(merger.store, merger.source, merger.submit, input_)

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
        for code in await codes(export.store):
            with export.reading(f"room {code}"):
                if room := await load(export.store, code):
                    if room.live_race:
                        export.running.add(room.live_race.config.id)
                    yield RoomLine(room)

    def validate(self, line: RoomLine, seats: RaceSeats) -> None:
        validation.check_room(line.room)
        for person in line.room.people.values():
            validate_player(person.player)

    async def restore(self, store: Store, line: RoomLine) -> bool:
        people = {seat: _fit_to_show(each) for seat, each in line.room.people.items()}
        room = replace(line.room, people=people)
        if room.kept is not None:
            title = fit_to_show(room.kept.title, MAX_TITLE_LENGTH)
            room = replace(room, kept=replace(room.kept, title=title))
        # A race that has since ended must not be run again, over its own record.
        if room.live_race and await races.is_recorded(store, room.live_race.config.id):
            return False
        writes = self._writes_for_new(room, next_deadline(room))
        return await store.append(Change(room.code, 0, "checkpoint", checkpoint(room), writes))


async def _take_out(store: Store, player: str, submit: SubmitToRoom, input_: Forget | Merge) -> int:
    """Give each of a player's rooms an input that leaves it without their id."""
    key = ROOMS_OF + player
    codes = await store.fields(key)
    for code in codes:
        try:
            await load(store, code)
        except DamagedDataError:
            await discard(store, code)  # Nobody can use it, and it holds the name.
        else:
            await submit(code, input_)
        await store.write([Drop(key, code)])
    return len(codes)


def checkpoint(room: Room) -> bytes:
    return msgpack.encode(replace(room, people={}))


async def read_log(store: Store, code: str, after: int) -> Log | None:
    return await store.read(code, after, ROSTER + code)


def apply_log(room: Room, log: Log) -> Room:
    """The room that a log leads to, from its checkpoint or else from `room`."""
    if log.checkpoint is not None:
        room = decode(_checkpoints, log.checkpoint)
    room = apply_entries(room, log.entries)
    if any(str(seat) not in log.fields for seat in room.seats):
        raise DamagedDataError("the roster lacks a seat")
    people = {seat: _fit_to_show(decode(_people, log.fields[str(seat)])) for seat in room.seats}
    return replace(room, people=people)


def _fit_to_show(person: Person) -> Person:
    alias = fit_to_show(person.alias) or generated_name(person.player)
    name, former_name = fit_to_show(person.name), fit_to_show(person.former_name)
    return replace(person, alias=alias, name=name, former_name=former_name)


def apply_entries(room: Room, entries: Iterable[bytes]) -> Room:
    facts = [fact for entry in entries for fact in decode(_entries, entry)]
    try:
        return apply_all(room, facts)
    except Exception as error:
        raise DamagedDataError("the facts do not fit the room") from error


async def load(store: Store, code: str) -> Room | None:
    log = await read_log(store, code, after=0)
    return None if log is None else apply_log(Room(code), log)


async def discard(store: Store, code: str) -> None:
    """Delete a room without reading its log."""
    while log := await read_log(store, code, after=0):
        writes = [Drop(ROSTER + code), listings.unlist(code), Unrank(DEADLINES, code)]
        for data in log.fields.values():
            with suppress(DamagedDataError, NewerDataError):
                writes.append(Drop(ROOMS_OF + decode(_people, data).player, code))
        await store.append(Change(code, log.version, "close", b"", writes))


def index_writes(before: Room, room: Room, now: Millis) -> Iterator[Write]:
    if before.people is not room.people:
        yield from _roster_writes(before, room)
    if room.phase == "closed":
        yield Unrank(DEADLINES, room.code)
        if len(room.code) == ROOM_CODE_LENGTH:
            yield Rank(EXPIRED, room.code, now)


def deadline_writes(before: Room, room: Room, deadline: Millis) -> list[Write]:
    if room.is_occupied:
        if before.seats is room.seats or before.is_occupied:
            return []  # Each sweep books the next.
        deadline = min(deadline, room.active_at + SWEEP_OCCUPIED_EVERY)
    return [Rank(DEADLINES, room.code, deadline)]


def _roster_writes(old: Room, new: Room) -> Iterator[Write]:
    roster = ROSTER + new.code
    for seat in old.people.keys() - new.people.keys():
        yield Drop(roster, str(seat))
    for seat, person in new.people.items():
        if person != old.people.get(seat):
            yield Put(roster, str(seat), msgpack.encode(person))
    before, after = ({person.player for person in room.people.values()} for room in (old, new))
    for player in before - after - {""}:
        yield Drop(ROOMS_OF + player, new.code)
    for player in after - before - {""}:
        yield Put(ROOMS_OF + player, new.code, b"")


async def codes(store: Store) -> list[str]:
    """Every stored room. Each has a deadline, and one read of them all can miss none."""
    return [code for code, _ in await store.page(DEADLINES, 0, 2**31)]


async def lease_due(store: Store, now: Millis, limit: int) -> list[str]:
    """Rooms that are due to be swept. No other node gets the same ones."""
    return await store.lease(DEADLINES, now, now + SWEEP_OCCUPIED_EVERY, limit)


async def has_seat(store: Store, player: str, code: str) -> bool:
    return await store.get([(ROOMS_OF + player, code)]) != [None]


async def has_expired(store: Store, code: str) -> bool:
    return await store.score(EXPIRED, code) is not None
