"""Answers to the requests that need no room."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from attrmatch_shared.engine.codes import parse_id
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.base import Answer, Query
from attrmatch_shared.protocol.classes import ClassQuery
from attrmatch_shared.protocol.devices import DeviceQuery
from attrmatch_shared.protocol.homework import HomeworkQuery
from attrmatch_shared.protocol.kept import GroupQuery
from attrmatch_shared.protocol.progress import ProgressQuery
from attrmatch_shared.protocol.reports import ReportQuery
from attrmatch_shared.protocol.routes import path_meant
from attrmatch_shared.protocol.solo import FindRound, UploadRound
from attrmatch_shared.rooms.state import Receipt
from attrmatch_shared.views.race import sets_taken

from ..records import catalog, challenges, download, history, listings, replays
from ..records.base import SubmitToRoom
from ..records.reports import Reports
from ..store.base import Store, StoreError
from .calendar import Calendar
from .caller import Caller
from .classes import ClassQueries
from .current_room import CurrentRooms
from .devices import DeviceQueries
from .groups import GroupQueries
from .homework import HomeworkQueries
from .progress import ProgressQueries
from .solo import SoloQueries
from .throttle import Throttle

_ROOMS_LISTED: Final = 50


class Queries:
    def __init__(
        self,
        store: Store,
        now: Callable[[], Millis],
        calendar: Calendar,
        throttle: Throttle,
        submit: SubmitToRoom,
        groups: GroupQueries,
        classes: ClassQueries,
        homework: HomeworkQueries,
        devices: DeviceQueries,
        current_rooms: CurrentRooms,
        solo: SoloQueries,
    ) -> None:
        self._store = store
        self._reports = Reports(store)
        self._now = now
        self._calendar = calendar
        self._throttle = throttle
        self._submit = submit
        self._groups = groups
        self._classes = classes
        self._progress = ProgressQueries(store, now, throttle, classes)
        self._devices = devices
        self._homework = homework
        self._current_rooms = current_rooms
        self._solo = solo

    async def answer(self, caller: Caller, query: Query) -> Answer | Receipt:
        if isinstance(query, DeviceQuery):
            return await self._devices.answer(caller, query)
        if isinstance(query, ClassQuery):
            return await self._classes.answer(caller, query)
        if isinstance(query, HomeworkQuery):
            return await self._homework.answer(caller, query)
        if isinstance(query, ProgressQuery):
            return await self._progress.answer(caller.player, query)
        if isinstance(query, GroupQuery):
            return await self._groups.answer(caller, query)
        if isinstance(query, requests.FindRoom):
            return await self._current_rooms.answer(caller, query)
        if isinstance(query, UploadRound):
            return await self._solo.upload(caller, query)
        if isinstance(query, requests.EraseMe):  # Long, and in small steps: it needs no throttle.
            await catalog.erase(self._store, caller.device, self._submit, self._now)
            with suppress(StoreError):  # A server finishes a scrub later by itself.
                await self._store.scrub()
            return Receipt(query.seq, "ok")
        async with self._throttle:
            return await self._read(caller, query)

    async def _read(self, caller: Caller, query: Query) -> Answer:
        store, seq, player = self._store, query.seq, caller.player
        if isinstance(query, ReportQuery):
            return await self._reports.answer(player, caller.device, query, self._now())
        if isinstance(query, FindRound):
            return await self._solo.find(caller, query)
        match query:
            case requests.ListRooms():
                rooms = await listings.public_rooms(store)
                rooms.sort(key=lambda room: (not room.open, room.running, -room.racers, room.code))
                return events.Rooms(seq, tuple(rooms[:_ROOMS_LISTED]))
            case requests.ReadCode():
                return events.Destination(seq, path_meant(query.text))
            case requests.GetReplay():
                return await replays.answer(store, player, caller.device, query, caller.room)
            case requests.GetSetsTaken():
                here = caller.room
                taken = sets_taken(here, caller.seat or here.id_of(player)) if here else ()
                return events.SetsTaken(seq, taken)
            case requests.MakeChallenge():
                challenge = await challenges.make(store, parse_id(query.replay), player, query.name)
                return await challenges.describe(store, seq, challenge, player)
            case requests.GetChallenge():
                challenge = parse_id(query.id)
                room = query.round and challenges.attempt_code(
                    caller.device, challenge, query.round
                )
                return await challenges.describe(store, seq, challenge, player, query.offset, room)
            case requests.GetStats():
                today, next_day_at = self._calendar.today(), self._calendar.next_day_at()
                stats = await history.stats(store, seq, player, today)
                return replace(stats, next_day_at=next_day_at)
            case requests.GetHistory():
                return await history.page(store, seq, player, query.offset, query.company)
            case requests.GetData():
                return await download.page(store, seq, player, query.offset, self._now())
        raise NotImplementedError(type(query).__name__)
