"""A room's log in the store: loading the room from it, and writing a decision to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Final, Literal

from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH
from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.protocol.shapes import Listing
from attrmatch_shared.rooms import views
from attrmatch_shared.rooms.apply import apply
from attrmatch_shared.rooms.facts import Fact, Named
from attrmatch_shared.rooms.inputs import Decision
from attrmatch_shared.rooms.state import Person, Room

from ..store.base import Appending, Change, Drop, Log, Put, Rank, Store, Unrank, Write
from . import keys, races

AUDIT_EVERY: Final = 30 * SECOND
"""An occupied room is looked at this often, in case the node that held its sockets has died."""

_MIN_LOG_BYTES: Final = 32 * 1024

_encode: Final = msgpack.Encoder().encode
_entries: Final = msgpack.Decoder(list[Fact])
_checkpoints: Final = msgpack.Decoder(Room)
_people: Final = msgpack.Decoder(Person)


class Appended(Struct, frozen=True, gc=False, array_like=True, tag="appended"):
    """News of a step in a room's log, so that other nodes need not read it."""

    node: str
    version: int
    facts: Raw
    checkpoint_size: int  # 0 if the step was an entry.


class CorruptLogError(Exception):
    """What is stored for a room cannot be read."""


class Journal:
    """One room as this node last knew it to be stored."""

    __slots__ = (
        "_checkpoint_size",
        "_log_size",
        "_move_size",
        "_node",
        "_store",
        "room",
        "version",
    )

    def __init__(self, store: Store, code: str, node: str = "") -> None:
        self._store = store
        self._node = node
        self.room = Room(code)
        self.version = 0
        self._checkpoint_size = self._log_size = self._move_size = 0

    @property
    def stored_bytes(self) -> int:
        return self._checkpoint_size + self._log_size

    async def catch_up(self) -> None:
        code = self.room.code
        log = await self._store.read(code, self.version, keys.ROSTER + code)
        if log is None:
            if self.version:
                self.room, self.version = Room(code, "closed"), 0
        elif log.version != self.version or log.checkpoint is not None:
            try:
                self._load(log)
            except Exception as error:
                raise CorruptLogError(f"the log of room {code[:5]} cannot be read") from error

    def _load(self, log: Log) -> None:
        room = self.room if log.checkpoint is None else _checkpoints.decode(log.checkpoint)
        for entry in log.entries:
            room = reduce(apply, _entries.decode(entry), room)
        people = {seat: _people.decode(log.fields[str(seat)]) for seat in room.seats}
        self.room, self.version = replace(room, people=people), log.version
        if log.checkpoint is not None:
            self._checkpoint_size, self._log_size = len(log.checkpoint), 0
        self._log_size += sum(map(len, log.entries))

    def follow(self, news: Appended) -> bool:
        """Take in another node's step. False if there is a gap, and the log must be read."""
        if news.version == self.version + 1 and self.version:
            self.room = reduce(apply, _entries.decode(news.facts), self.room)
            self.version = news.version if self.room.phase == "open" else 0
            self._note_size(news.checkpoint_size, len(news.facts))
            return True
        return news.version <= self.version

    async def commit(self, decision: Decision) -> bool:
        """Store a decision. False if the room has moved on, and it must be made again."""
        old, new = self.room, decision.room
        if not self.version and (new.awaits_first_tap or new.phase != "open"):
            self.room = new
            return True
        writes: list[Write] = []
        if decision.ended_room is not None:
            writes += races.filing(await races.finish(self._store, decision.ended_room))
        if not self.version:
            old = Room(old.code)
        if _is_more_than_a_move(old, new):
            writes += _side_effects(old, new, decision.now)
        if not await self._append(new, decision.facts, writes, decision.deadline):
            return False
        self.room = new
        return True

    def start_move(
        self, decision: Decision, max_bytes: int, then: Callable[[Appending], None]
    ) -> bool:
        """Start storing a plain move, unless the log is long enough to need `commit`'s care."""
        if self._has_outgrown_checkpoint() or self.stored_bytes > max_bytes:
            return False
        data = _encode(decision.facts)
        self._move_size = len(data)
        news = self._news(data, 0)
        self._store.append_then(Change(self.room.code, self.version, "entry", data, (), news), then)
        return True

    def finish_move(self, room: Room) -> None:
        """The move that `start_move` sent is stored, and leads to this room."""
        self.room = room
        self.version += 1
        self._log_size += self._move_size

    async def restore(self, room: Room, deadline: Millis) -> bool:
        """Store a room from a backup. False if there is one by its code already."""
        return await self._append(room, [], [*_side_effects(Room(room.code), room, 0)], deadline)

    async def discard(self) -> None:
        """Delete a room whose log cannot be read."""
        code = self.room.code
        while log := await self._store.read(code, 0, keys.ROSTER + code):
            writes: list[Write] = [
                Drop(keys.ROSTER + code),
                Drop(keys.PUBLIC, code),
                Unrank(keys.DEADLINES, code),
            ]
            await self._store.append(Change(code, log.version, "close", b"", writes))
        self.room, self.version = Room(code, "closed"), 0

    async def _append(
        self, room: Room, facts: Sequence[Fact], writes: list[Write], deadline: Millis | None
    ) -> bool:
        if deadline is not None:
            writes += self._reminders(room, deadline)
        told = _encode(facts)
        kind: Literal["entry", "checkpoint", "close"] = "entry"
        if room.phase == "closed":
            kind, data = "close", b""
        elif self._wants_checkpoint(room):
            kind, data = "checkpoint", _encode(replace(room, people={}))
        elif room.people is not self.room.people:
            data = _encode([fact for fact in facts if not isinstance(fact, Named)])
        else:
            data = told
        version = self.version + 1
        checkpoint_size = len(data) if kind == "checkpoint" else 0
        news = self._news(told, checkpoint_size)
        if not await self._store.append(Change(room.code, self.version, kind, data, writes, news)):
            return False
        self.version = 0 if kind == "close" else version
        self._note_size(checkpoint_size, len(data))
        return True

    def _reminders(self, room: Room, deadline: Millis) -> list[Write]:
        """An occupied room is woken by its own nodes. Its one audit is renewed by each sweep."""
        if room.is_occupied:
            if self.version and self.room.is_occupied:
                return []
            deadline = min(deadline, room.active_at + AUDIT_EVERY)
        return [Rank(keys.DEADLINES, room.code, deadline)]

    def _news(self, facts: bytes, checkpoint_size: int) -> bytes:
        if not self._store.shared:
            return b""
        return _encode(Appended(self._node, self.version + 1, Raw(facts), checkpoint_size))

    def _note_size(self, checkpoint_size: int, entry_size: int) -> None:
        if checkpoint_size:
            self._checkpoint_size, self._log_size = checkpoint_size, 0
        else:
            self._log_size += entry_size

    def _wants_checkpoint(self, room: Room) -> bool:
        """At a race's end, so that rematches do not pile up, and before the log outgrows it."""
        if not self.version or self._has_outgrown_checkpoint():
            return True
        return room.live_race is None and self.room.live_race is not None

    def _has_outgrown_checkpoint(self) -> bool:
        return self._log_size > _MIN_LOG_BYTES and self._log_size > self._checkpoint_size


def _is_more_than_a_move(old: Room, new: Room) -> bool:
    return (
        old.seats is not new.seats
        or old.people is not new.people
        or old.settings is not new.settings
        or old.host != new.host
    )


def _side_effects(old: Room, new: Room, now: Millis) -> Iterator[Write]:
    """What keeps the shelves in step with a room."""
    code = new.code
    if old.people is not new.people:
        yield from _roster_writes(old, new)
    if (listing := views.listing(new)) != views.listing(old):
        yield Put(keys.PUBLIC, code, _encode(listing)) if listing else Drop(keys.PUBLIC, code)
    race = new.race
    if race is not None and (old.race is None or old.race.config.id != race.config.id):
        for seat, run in race.runs.items():
            if run.kind == "human" and (player := new.people[seat].player):
                yield races.sighting(player, race.config.deal, race.config.id)
    if new.phase == "closed":
        yield Unrank(keys.DEADLINES, code)
        if len(code) == ROOM_CODE_LENGTH:
            yield Rank(keys.EXPIRED, code, now)


def _roster_writes(old: Room, new: Room) -> Iterator[Write]:
    roster = keys.ROSTER + new.code
    for seat in old.people.keys() - new.people.keys():
        yield Drop(roster, str(seat))
    for seat, person in new.people.items():
        if person != old.people.get(seat):
            yield Put(roster, str(seat), _encode(person))
    before, after = ({person.player for person in room.people.values()} for room in (old, new))
    for player in before - after - {""}:
        yield Drop(keys.ROOMS_OF + player, new.code)
    for player in after - before - {""}:
        yield Put(keys.ROOMS_OF + player, new.code, b"")


async def room_codes(store: Store) -> list[str]:
    """Every stored room. Each has a deadline, and one read of them all can miss none."""
    return [code for code, _ in await store.page(keys.DEADLINES, 0, 2**31)]


async def public_rooms(store: Store) -> list[Listing]:
    listings = (await store.fields(keys.PUBLIC)).values()
    return [msgpack.decode(data, type=Listing) for data in listings]
