"""Stored groups. Each is written in the same step as the log of the room that it meets in."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Final
from zoneinfo import ZoneInfo

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.race import LessonRef
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.groups.membership import Group
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.lobby.names import MAX_TITLE_LENGTH, fit_to_show
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views.visibility import ClassReader, of_lesson

from ..store.base import Put, Rank, Store, Unrank, Write
from . import rooms
from .base import (
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Job,
    Line,
    Merger,
    RaceSeats,
    undo,
)
from .rooms import FORMER_CODES, GROUP, GROUP_FIELD, NEW_CODES, RoomLine

# Each is + player, and a ranked list of room ids, by when the player became a member.
MEMBER_OF: Final = "member-of/"
OWNER_OF: Final = "owner-of/"


class GroupLine(Line, frozen=True, tag="group"):
    """With its room, so that an import adds both or neither."""

    group: Group
    room: Room

    @property
    def label(self) -> str:
        return f"room {self.group.code}"


class Groups(ExportedKind[GroupLine]):
    keys = (GROUP, NEW_CODES, FORMER_CODES, MEMBER_OF, OWNER_OF)
    line = GroupLine
    plural = "kept rooms"
    restored_late = True

    def __init__(self, stored_rooms: rooms.Rooms) -> None:
        self._rooms = stored_rooms

    async def erase(self, erasure: Erasure) -> int:
        return await _clear(erasure, erasure.player)

    async def merge(self, merger: Merger) -> int:
        return await _clear(merger, merger.source)

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        pass  # Its room's timer ends it.

    async def export(self, export: Export) -> AsyncIterator[GroupLine]:
        for id_ in export.with_groups:
            with export.reading(f"room {id_}"):
                if (room := await rooms.load_to_export(export, id_)) and room.group:
                    yield GroupLine(room.group, replace(room, group=None))

    def validate(self, line: GroupLine, seats: RaceSeats) -> None:
        self._rooms.validate(RoomLine(replace(line.room, group=line.group)), seats)
        if line.group.classroom:
            check_time_zone(line.group.classroom.time_zone)

    async def amended(self, line: GroupLine, since: Hindsight) -> GroupLine | None:
        return None if await rooms.is_outdated(line.room, since) else line

    async def restore(self, store: Store, line: GroupLine) -> bool:
        group = replace(line.group, title=fit_to_show(line.group.title, MAX_TITLE_LENGTH))
        return await self._rooms.restore(store, RoomLine(replace(line.room, group=group)))


async def _clear(job: Job, player: str) -> int:
    """The lists change with their groups. Only what a damaged one left is still here."""
    for key in (MEMBER_OF + player, OWNER_OF + player):
        await job.write([Unrank(key, id_) for id_ in await _all(job.store, key)])
    return 0


def index_writes(before: Room, room: Room) -> Iterator[Write]:
    if room.group != before.group:
        yield from undo(_rows(before))
        yield from _rows(room)
    old, new = _lists_with(before), _lists_with(room)
    yield from (Unrank(key, room.id) for key in old.keys() - new.keys())
    yield from (Rank(key, room.id, since) for key, since in new.items() - old.items())


def _rows(room: Room) -> Iterator[Put]:
    if group := room.group:
        yield Put(GROUP + room.id, GROUP_FIELD, msgpack.encode(group))
        if group.code != room.id:
            yield Put(NEW_CODES, group.code, room.id.encode())
            former = {room.id, *group.former_codes}
            yield from (Put(FORMER_CODES, code, room.id.encode()) for code in former)


def _lists_with(room: Room) -> dict[str, Millis]:
    return {
        key + room.people[number].player: member.since
        for number, member in (room.group.members.items() if room.group else ())
        for key in ((MEMBER_OF, OWNER_OF) if _owns(room, number) else (MEMBER_OF,))
    }


def _owns(room: Room, number: PersonId) -> bool:
    return number == room.owner or room.is_teacher(number)


def check_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Refusal.BAD_TIME_ZONE(zone=name) from None


async def tapped_by(store: Store, id_: str, device: str) -> str | None:
    """The player of the pupil whose name this device has tapped in a room, if it has."""
    with suppress(DamagedDataError):  # The room will say so.
        number = Room(id_, group=await rooms.group_of(store, id_)).tapped_by(device)
        if number and (person := await rooms.person_in(store, id_, number)):
            return person.player
    return None


async def reader_of(store: Store, lesson: LessonRef, player: str, device: str) -> ClassReader:
    room = None
    with suppress(DamagedDataError):  # The race is still its racers'.
        room = await rooms.load(store, lesson.room)
    return of_lesson(room, lesson, player, device)


async def room_for(store: Store, code: str, player: str | None = None) -> str | None:
    """The id of the room that a code leads to. A former code leads only a member anywhere."""
    new, former = await store.get([(NEW_CODES, code), (FORMER_CODES, code)])
    if former is None:
        return code if new is None else new.decode()
    is_member = player and await store.score(MEMBER_OF + player, former.decode()) is not None
    return former.decode() if is_member else None


async def latest_of(store: Store, player: str, limit: int) -> list[str]:
    return [id_ for id_, _ in await store.page(MEMBER_OF + player, 0, limit, descending=True)]


async def owned_by(store: Store, player: str) -> list[str]:
    return await _all(store, OWNER_OF + player)


async def unlist(store: Store, player: str, id_: str) -> None:
    """For a room that was discarded without being read."""
    await store.write([Unrank(MEMBER_OF + player, id_), Unrank(OWNER_OF + player, id_)])


async def _all(store: Store, key: str) -> list[str]:
    return [id_ for id_, _ in await store.page(key, 0, 2**31)]
