"""A room's log in the store, and the room as this node last knew that log to leave it.

No node owns a room. An append succeeds only if the stored log still has the version that the
decision was made on. If it fails, the log is stale: the actor reads it and decides again.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Final, Literal

from msgspec import msgpack

from attrmatch_shared.engine.race import Race, RaceConfig
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol import requests
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.facts import Unlogged
from attrmatch_shared.rooms.inputs import Act, Arrive, Input
from attrmatch_shared.rooms.state import Room, same_lobby

from ..records import catalog, rooms, seen
from ..records.base import DamagedDataError, NewerDataError
from ..store.base import Change, Store, StoreError, Subscriber, Write
from ..tasks import Tasks
from .bus import Appended

_SHORT_LOG_BYTES: Final = 32 * 1024  # Up to here, a log is not worth a checkpoint.
_RETRY_AFTER: Final = 1.0
_ALLOWED_WHEN_FULL: Final = (
    requests.EndRace,
    requests.GiveUp,
    requests.Leave,
    requests.Remove,
    requests.Start,
)

_encode: Final = msgpack.Encoder().encode


class RoomLog:
    __slots__ = (
        "_checkpoint_bytes",
        "_entry_bytes",
        "_max_bytes",
        "_node",
        "_store",
        "_tasks",
        "_version",
        "has_other_nodes",
        "is_stale",
        "room",
    )

    def __init__(self, store: Store, tasks: Tasks, node: str, id_: str, max_bytes: int) -> None:
        self._store = store
        self._tasks = tasks
        self._node = node
        self._max_bytes = max_bytes
        self.room = Room(id_)
        self.has_other_nodes = store.shared
        self.is_stale = True  # The stored log may be ahead of `room`.
        self._version = 0  # 0 while nothing is stored.
        self._checkpoint_bytes = self._entry_bytes = 0

    async def append(self, decision: Decision) -> bool:
        """Store a decision with its index writes, in one step. False if the log had moved on."""
        before, room = self.room, decision.room
        if not self._version:
            if room.awaits_first_tap or room.phase != "open":  # Nothing worth storing yet.
                self.room = room
                return True
            before = Room(room.id)
        writes = catalog.index_writes(before, room, decision.deadline, decision.now)
        if decision.name_reset or not same_lobby(before, room):
            writes += await catalog.record_writes(self._store, before, decision)
        change = self._change_for(decision, writes)
        if not await self._store.append(change):
            self.invalidate()
            return False
        self._advance(room, len(change.data))
        if change.kind == "checkpoint":
            self._checkpoint_bytes, self._entry_bytes = len(change.data), 0
        return True

    def _change_for(self, decision: Decision, writes: list[Write]) -> Change:
        """Usually an entry that holds the facts, which other nodes are sent too."""
        room = decision.room
        kind: Literal["entry", "checkpoint", "close"] = "entry"
        stored = sent = _encode(decision.facts)
        if room.phase == "closed":
            kind, stored = "close", b""
        elif self._wants_checkpoint(room):
            kind, stored, sent = "checkpoint", rooms.checkpoint(room), b""
        elif room.people is not self.room.people or room.group is not self.room.group:
            stored = _encode([fact for fact in decision.facts if not isinstance(fact, Unlogged)])
        message = b""
        if self.has_other_nodes:
            message = _encode(Appended(self._node, self._version + 1, sent))
        return Change(room.id, self._version, kind, stored, writes, message)

    def _wants_checkpoint(self, room: Room) -> bool:
        """A checkpoint replaces the whole log, so that rematches do not pile up."""
        if not self._version or self._entry_bytes > max(_SHORT_LOG_BYTES, self._checkpoint_bytes):
            return True
        was_racing, is_racing = self.room.live_race is not None, room.live_race is not None
        if was_racing:
            return not is_racing
        return is_racing and self._checkpoint_bytes > _SHORT_LOG_BYTES  # The last race can go.

    def _advance(self, room: Room, entry_bytes: int) -> None:
        self.room = room
        self._version = self._version + 1 if room.phase == "open" else 0
        self._entry_bytes += entry_bytes

    def check_space(self, input_: Input) -> None:
        """A room that is over its limit takes only what helps it to get under it again."""
        if self._checkpoint_bytes + self._entry_bytes <= self._max_bytes:
            return
        if (isinstance(input_, Act) and not isinstance(input_.command, _ALLOWED_WHEN_FULL)) or (
            isinstance(input_, Arrive) and self.room.id_of(input_.player) is None
        ):
            raise Refusal.ROOM_STORAGE_FULL()

    def mark_seen(self, race: Race, viewers: Iterable[tuple[str, PersonId | None]]) -> None:
        """Whoever watches a deal can set no record on it. Its racers are marked with the start."""
        if players := {player for player, seat in viewers if seat not in race.runs}:
            self._tasks.spawn(self._store_seen(list(players), race.config))

    async def _store_seen(self, players: list[str], race: RaceConfig) -> None:
        while True:
            with suppress(StoreError):
                return await seen.mark_all(self._store, players, race)
            await asyncio.sleep(_RETRY_AFTER)

    def subscribe(self, subscriber: Subscriber | None) -> None:
        self._store.subscribe(self.room.id, subscriber)

    def invalidate(self) -> None:
        self.is_stale = True

    def apply_remote(self, step: Appended) -> None:
        """Take in another node's step. A gap or an unreadable step leaves the log stale."""
        if step.version <= self._version:
            return
        if step.facts and self._version and step.version == self._version + 1:
            with suppress(DamagedDataError, NewerDataError):  # `read` will meet it, and say so.
                self._advance(rooms.apply_entries(self.room, [step.facts]), len(step.facts))
                return
        self.invalidate()

    async def read(self) -> None:
        """Catch up with the stored log."""
        self.is_stale = False  # Set first, so that a gap reported meanwhile is not forgotten.
        log = await rooms.read_log(self._store, self.room.id, after=self._version)
        if log is None:
            if self._version:
                self.room, self._version = Room(self.room.id, "closed"), 0
        elif log.version != self._version or log.checkpoint is not None:
            self.room, self._version = rooms.apply_log(self.room, log), log.version
            if log.checkpoint is not None:
                self._checkpoint_bytes, self._entry_bytes = len(log.checkpoint), 0
            self._entry_bytes += sum(map(len, log.entries))
