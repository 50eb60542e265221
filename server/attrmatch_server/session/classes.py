"""Answers to the requests about classes. None needs a seat."""

import asyncio
from contextlib import suppress
from typing import Final

from attrmatch_shared.groups.membership import pupils
from attrmatch_shared.protocol import classes as messages
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.records import class_page
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import ManageClass, Repace, Wake
from attrmatch_shared.rooms.lobby.admission import need_lesson
from attrmatch_shared.rooms.lobby.classes import number_of
from attrmatch_shared.rooms.lobby.name_list import read_names
from attrmatch_shared.rooms.state import Room

from ..cluster.clock import Clock
from ..records import cards, catalog, groups, paces, rooms
from ..records.base import DamagedDataError, NewerDataError, SubmitToRoom
from ..store.base import Store
from .caller import Caller
from .groups import GroupQueries, membership
from .room_codes import RoomCodes
from .throttle import Throttle

_CODE_TAKEN: Final = Refusal.ROOM_CODE_TAKEN.key


class ClassQueries:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        throttle: Throttle,
        submit: SubmitToRoom,
        room_codes: RoomCodes,
        group_queries: GroupQueries,
    ) -> None:
        self._store = store
        self._clock = clock
        self._throttle = throttle
        self._submit = submit
        self._codes = room_codes
        self._groups = group_queries

    async def answer(self, caller: Caller, query: messages.ClassQuery) -> Answer:
        if isinstance(query, messages.PreviewNames):
            async with self._throttle:  # The longest would hold up moves for a tenth of a second.
                read = await asyncio.to_thread(read_names, query.text, reverse=query.reverse)
            return messages.NameList(query.seq, *read)
        if isinstance(query, messages.GetRoll | messages.RollCommand):
            return await self._roll(caller, query)
        if isinstance(query, messages.CreateClass):
            room = await self._create(caller, query)
        else:
            room = await self.class_of(caller.player, query.code)
            if isinstance(query, messages.TeacherCommand):
                room = await self._as_teacher(caller, room, query)
        room, group, you = membership(room, caller.player)
        match query:
            case messages.GetCards():
                return class_page.cards(query.seq, room, group, pupils(group))
            case messages.ReplaceCard():
                return class_page.cards(query.seq, room, group, [number_of(room, query.pupil)])
        return class_page.class_page(query.seq, room, group, you)

    async def class_of(self, player: str, code: str) -> Room:
        """The room of a class that this player is a teacher or a pupil of."""
        room = await self._groups.room_of(player, code)
        if room.classroom is None or not room.is_member(room.id_of(player)):
            raise Refusal.NOT_A_MEMBER()
        return room

    async def _create(self, caller: Caller, query: messages.CreateClass) -> Room:
        groups.check_time_zone(query.time_zone)
        for id_ in await groups.owned_by(self._store, caller.player) if query.once else ():
            with suppress(DamagedDataError, NewerDataError):
                group = await rooms.group_of(self._store, id_)
                if group and group.classroom and query.once in group.classroom.done:
                    return await self._submit(id_, Wake())
        request = ManageClass(caller.player, caller.device, query)
        async with self._groups.one_more(caller):
            while True:
                try:
                    return await self._submit(await rooms.free_code(self._store), request)
                except Refused as refusal:
                    if refusal.key != _CODE_TAKEN:
                        raise

    async def _as_teacher(
        self, caller: Caller, before: Room, query: messages.TeacherCommand
    ) -> Room:
        store, id_, now = self._store, before.id, self._clock.now
        if not before.is_teacher(before.id_of(caller.player)):
            raise Refusal.NOT_TEACHER()

        def player(pupil: str) -> str:
            return before.people[number_of(before, pupil)].player

        if isinstance(query, messages.ConfigureClass) and query.time_zone is not None:
            groups.check_time_zone(query.time_zone)
        if isinstance(query, messages.ReplaceCard):
            # First too, so that no crash leaves a new card beside the old one's devices.
            await cards.sign_out_all(store, player(query.pupil), now())
        room = await self._submit(id_, ManageClass(caller.player, caller.device, query))
        match query:
            case messages.ReplaceCard():
                await cards.sign_out_all(store, player(query.pupil), now())
            case messages.RemovePupil():
                await self._groups.erase_pupils(before, [number_of(before, query.pupil)])
            case messages.MergePupils():
                await cards.begin_merge(store, id_, player(query.pupil), player(query.into), now())
                await catalog.merge(store, player(query.into), self._submit, now)
                return await self._repace(id_, player(query.into))
            case messages.CorrectTap():
                return await self._repace(id_, player(query.pupil), player(query.really))
        return room

    async def _repace(self, id_: str, *players: str) -> Room:
        return await self._submit(id_, Repace({p: await paces.of(self._store, p) for p in players}))

    async def _roll(self, caller: Caller, query: messages.GetRoll | messages.RollCommand) -> Answer:
        async def enter(id_: str) -> Room:
            if (room := await rooms.load(self._store, id_)) is None:
                raise Refusal.UNKNOWN_ROOM()
            need_lesson(room, self._clock.now())
            if isinstance(query, messages.GetRoll):
                return room
            return await self._submit(id_, ManageClass(caller.player, caller.device, query))

        room = await self._codes.use(caller, query.code, enter)
        if room.group is None:  # It was deleted just now.
            raise Refusal.NO_LESSON()
        you = room.tapped_by(caller.device) or room.id_of(caller.player)
        return class_page.roll(query.seq, room, room.group, you)
