"""Answers to the requests about groups. They need a member, but not one who is in the room."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import date, timedelta
from typing import Final, NamedTuple

from msgspec.structs import replace

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.groups.membership import Group, pupils
from attrmatch_shared.protocol import kept as messages
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.records.group_page import daily_place, group_page, my_room
from attrmatch_shared.records.record import PlayedRound
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import Manage, Wake
from attrmatch_shared.rooms.state import Receipt, Room
from attrmatch_shared.views.delayed import as_of

from ..buckets import Allowance
from ..cluster.clock import Clock
from ..records import catalog, groups, history, races, rooms, seen
from ..records.base import DamagedDataError, NewerDataError, SubmitToRoom
from ..store.base import Store
from .calendar import read_day
from .caller import Caller
from .room_codes import RoomCodes
from .throttle import Throttle

_ROOMS_LISTED: Final = 50
_DAY_SECONDS: Final = 24 * 60 * 60


class _Membership(NamedTuple):
    room: Room
    group: Group
    you: PersonId


class GroupQueries:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        today: Callable[[], date],
        throttle: Throttle,
        submit: SubmitToRoom,
        room_codes: RoomCodes,
        max_owned: int,
        max_newly_kept: int,
    ) -> None:
        self._store = store
        self._clock = clock
        self._today = today
        self._throttle = throttle
        self._submit = submit
        self._codes = room_codes
        self._max_owned = max_owned
        self._newly_kept = Allowance(max_newly_kept, _DAY_SECONDS)

    async def answer(self, caller: Caller, query: messages.GroupQuery) -> Answer | Receipt:
        player = caller.player
        if isinstance(query, messages.AskToJoin):
            asking = Manage(player, query)
            await self._codes.use(caller, query.code, lambda id_: self._submit(id_, asking))
            return Receipt(query.seq, "ok")
        if isinstance(query, messages.GetMyRooms):
            day = None if query.day is None else read_day(query.day, self._today())
            return await self._my_rooms(query.seq, player, day)
        room = await self.room_of(player, query.code)
        id_ = room.id
        match query:
            case messages.GetRoomPage():
                pass
            case messages.KeepRoom() if room.group is None:
                async with self.one_more(caller):
                    room = await self._submit(id_, Manage(player, query))
            case messages.DeleteRoom():
                await self._submit(id_, Manage(player, query))
                await self.erase_pupils(room, pupils(room.group) if room.group else ())
            case messages.ChangeCode():
                code = await rooms.free_code(self._store)
                room = await self._submit(id_, Manage(player, query, code))
            case _:
                room = await self._submit(id_, Manage(player, query))
        if isinstance(query, messages.DeleteRoom | messages.LeaveKeptRoom):
            return Receipt(query.seq, "ok")
        return await self._page(query.seq, room, player)

    async def room_of(self, player: str, code: str) -> Room:
        """Whether a room exists is not told to others, so that this is no way to guess codes."""
        id_ = await groups.room_for(self._store, codes.parse_room_code(code), player)
        if id_ is None or not await rooms.knows(self._store, player, id_):
            raise Refusal.NOT_A_MEMBER()
        return await self._submit(id_, Wake())

    async def erase_pupils(self, room: Room, numbers: Iterable[PersonId]) -> None:
        """Those who have left it since. Any node would do it soon, but the answer waits for it."""
        for player in (room.people[number].player for number in numbers):
            await catalog.erase_leaver(self._store, player, self._submit, self._clock.now)

    @asynccontextmanager
    async def one_more(self, caller: Caller) -> AsyncIterator[None]:
        """Round the making of a group, which counts against the limits if it succeeds."""
        if len(await groups.owned_by(self._store, caller.player)) >= self._max_owned:
            raise Refusal.TOO_MANY_KEPT_ROOMS(most=self._max_owned)
        if self._newly_kept.is_spent(caller.address):
            raise Refusal.TOO_MANY_KEPT_TODAY()
        yield
        self._newly_kept.take(caller.address)

    async def _my_rooms(self, seq: int, player: str, day: date | None) -> messages.MyRooms:
        found = []
        for id_ in await groups.latest_of(self._store, player, _ROOMS_LISTED):
            async with self._throttle:
                # One that cannot be read must not hide the others.
                with suppress(DamagedDataError, NewerDataError, Refused):
                    if room := await rooms.load(self._store, id_):
                        found.append(await self._my_room(membership(room, player), day))
                    else:
                        await groups.unlist(self._store, player, id_)
        return messages.MyRooms(seq, tuple(sorted(found, key=lambda each: -each.visited_at)))

    async def _my_room(self, membership: _Membership, day: date | None) -> messages.MyRoom:
        room, group, you = membership
        listed = my_room(room, group, you)
        if day is None or group.classroom:  # A class does not rank what is done at home.
            return listed
        attempts = await self._first_attempts(_players_of(room, group), day)
        return replace(listed, daily=daily_place(attempts, you))

    async def _page(self, seq: int, room: Room, player: str) -> messages.RoomPage:
        room, group, you = membership(as_of(room, self._clock.now()), player)
        if room.is_pupil(you):  # It would list their classmates.
            raise Refusal.NOT_TEACHER()
        members = _players_of(room, group)
        week = {}
        for day in (self._today() - timedelta(ago) for ago in reversed(range(7))):
            async with self._throttle:
                week[day.isoformat()] = await self._first_attempts(members, day)
        runs = [run for match in group.history.matches for run in match.leaders.values()]
        return group_page(seq, room, group, you, week, await races.entrants_of(self._store, runs))

    async def _first_attempts(
        self, players: Mapping[PersonId, str], day: date
    ) -> dict[PersonId, PlayedRound]:
        """Whoever first saw the puzzle in a replay or a race has none."""
        deal = codes.daily_deal_code(day)
        firsts = await seen.first_races(self._store, list(players.values()), deal)
        replays = {number: race for number, race in zip(players, firsts, strict=True) if race}
        places = [(history.SUMMARIES + players[number], race) for number, race in replays.items()]
        stored = zip(replays, await self._store.get(places), strict=True)
        rounds = {number: history.decode_summary(data).round for number, data in stored if data}
        return {number: each for number, each in rounds.items() if each.day}


def _players_of(room: Room, group: Group) -> dict[PersonId, str]:
    return {number: room.people[number].player for number in group.members}


def membership(room: Room, player: str) -> _Membership:
    number = room.id_of(player)
    if room.group is None or number is None or number not in room.group.members:
        raise Refusal.NOT_A_MEMBER()
    return _Membership(room, room.group, number)
