"""Answers `find_room`: whether a player who is elsewhere has a room to go back to."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.events import FoundRoom
from attrmatch_shared.protocol.requests import FindRoom
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import Hold
from attrmatch_shared.rooms.lobby import admission, returning
from attrmatch_shared.rooms.state import Room

from ..records import groups, rooms
from ..records.base import DamagedDataError, NewerDataError, SubmitToRoom
from ..store.base import Store
from .caller import Caller
from .room_codes import RoomCodes
from .throttle import Throttle

_ROOMS_SEARCHED: Final = 50


class CurrentRooms:
    def __init__(
        self,
        store: Store,
        now: Callable[[], Millis],
        throttle: Throttle,
        submit: SubmitToRoom,
        room_codes: RoomCodes,
    ) -> None:
        self._store = store
        self._now = now
        self._throttle = throttle
        self._submit = submit
        self._codes = room_codes

    async def answer(self, caller: Caller, query: FindRoom) -> FoundRoom:
        player = caller.player
        if query.code is None:
            room = await self._latest(player)
        elif query.watching:
            room = await self._watched(caller, query.code)
        else:
            room, player = await self._joined(caller, query.code)
        if room is None or not returning.goes_on(room, self._now()):
            return FoundRoom(query.seq, None, None)
        return FoundRoom(query.seq, room.code, returning.what_waits(room, player))

    async def _joined(self, caller: Caller, typed: str) -> tuple[Room | None, str]:
        """The room, and the caller's player there, who on a school device is a pupil."""
        id_ = await groups.room_for(self._store, codes.parse_room_code(typed), caller.player)
        player = (id_ and await groups.tapped_by(self._store, id_, caller.device)) or caller.player
        # A stranger is not told whether the room exists, so this is no way to guess codes.
        if id_ is None or not await rooms.knows(self._store, player, id_):
            return None, player
        room = await self._submit(id_, Hold(player))
        is_open = room.classroom is None or room.lesson is not None
        return (room if is_open and room.belongs(room.id_of(player)) else None), player

    async def _watched(self, caller: Caller, typed: str) -> Room | None:
        """A spectator leaves no trace in a room, so this counts as a try of its code."""
        try:
            return await self._codes.use(caller, typed, partial(self._look_in, caller.player))
        except Refused as refusal:
            if refusal.code not in ("unknown_room", "room_expired", "members_only", "no_lesson"):
                raise
            return None

    async def _look_in(self, player: str, id_: str) -> Room:
        async with self._throttle:
            room = await rooms.load(self._store, id_)
        if room is None:
            raise Refusal.UNKNOWN_ROOM()
        admission.need_admission(room, player, invitation="")
        return room

    async def _latest(self, player: str) -> Room | None:
        now, found = self._now(), []
        for id_ in (await rooms.joined_by(self._store, player))[:_ROOMS_SEARCHED]:
            async with self._throttle:
                with suppress(DamagedDataError, NewerDataError):
                    room = await rooms.load(self._store, id_)
                    if room and (at := returning.last_there(room, player, now)):
                        found.append((at, room))
        return max(found, key=lambda each: each[0])[1] if found else None
