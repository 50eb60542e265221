"""Answers to the requests about kept rooms. They need a member, but not one who is in the room."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import Final, NamedTuple

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.protocol import kept as messages
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.shapes import Round
from attrmatch_shared.records.room_page import my_room, room_page
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms import keeping, matches
from attrmatch_shared.rooms.inputs import Keep, Shut, Wake
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Kept, Receipt, Room

from ..buckets import Allowance
from ..cluster.clock import Clock
from ..records import catalog, history, kept, rooms, seen
from ..records.base import DamagedDataError, NewerDataError, SubmitToRoom
from ..store.base import Change, Store
from .throttle import Throttle

_ROOMS_LISTED: Final = 50
_DAY_SECONDS: Final = 24 * 60 * 60


class _Membership(NamedTuple):
    room: Room
    kept: Kept
    seat: SeatId


class KeptRoomQueries:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        today: Callable[[], date],
        throttle: Throttle,
        submit: SubmitToRoom,
        max_owned: int,
        max_newly_kept: int,
    ) -> None:
        self._store = store
        self._clock = clock
        self._today = today
        self._throttle = throttle
        self._submit = submit
        self._max_owned = max_owned
        self._newly_kept = Allowance(max_newly_kept, _DAY_SECONDS)

    async def answer(
        self, player: str, address: str, query: messages.KeptQuery
    ) -> Answer | Receipt:
        if isinstance(query, messages.GetMyRooms):
            return await self._my_rooms(query.seq, player)
        code = codes.parse_room_code(query.code)
        # Whether a room exists is not told, so that this is no way to guess codes.
        if not await rooms.has_seat(self._store, player, code):
            raise Refusal.NOT_A_MEMBER()
        room = await self._submit(code, Wake())
        match query:
            case messages.KeepRoom():
                room = await self._keep(room, player, address, query.title)
            case messages.ChangeCode():
                room = await self._change_code(_owned(room, player))
            case messages.DeleteRoom():
                await self._submit(_owned(room, player).code, Shut())
                return Receipt(query.seq, "ok")
        return await self._page(query.seq, room, player)

    async def _keep(self, room: Room, player: str, address: str, title: str) -> Room:
        if room.kept is None:
            if len(await kept.owned_by(self._store, player)) >= self._max_owned:
                raise Refusal.TOO_MANY_KEPT_ROOMS(most=self._max_owned)
            if self._newly_kept.is_spent(address):
                raise Refusal.TOO_MANY_KEPT_TODAY()
        now_kept = await self._submit(room.code, Keep(player, title))
        if room.kept is None:
            self._newly_kept.take(address)
        return now_kept

    async def _change_code(self, room: Room) -> Room:
        """Copy the room, then close the original. A crash in between leaves both, not neither."""
        while True:
            now = self._clock.now()
            copy = keeping.moved(room, codes.spell(secrets.randbits(64), len(room.code)), now)
            writes = catalog.index_writes(Room(copy.code), copy, next_deadline(copy), now)
            change = Change(copy.code, 0, "checkpoint", rooms.checkpoint(copy), writes)
            if await self._store.append(change):
                break
        try:
            await self._submit(room.code, Shut(copied=room))
        except Refused:
            await self._submit(copy.code, Shut())
            raise
        return copy

    async def _my_rooms(self, seq: int, player: str) -> messages.MyRooms:
        found = []
        for code in await kept.latest_of(self._store, player, _ROOMS_LISTED):
            async with self._throttle:
                # One that cannot be read must not hide the others.
                with suppress(DamagedDataError, NewerDataError, Refused):
                    if room := await rooms.load(self._store, code):
                        found.append(my_room(*_membership(room, player)))
                    else:
                        await kept.unlist(self._store, player, code)
        return messages.MyRooms(seq, tuple(sorted(found, key=lambda each: -each.visited_at)))

    async def _page(self, seq: int, room: Room, player: str) -> messages.RoomPage:
        membership = _membership(matches.as_of(room, self._clock.now()), player)
        members = {seat: room.people[seat].player for seat in room.members()}
        week = {}
        for day in (self._today() - timedelta(ago) for ago in reversed(range(7))):
            async with self._throttle:
                week[day.isoformat()] = await self._first_attempts(members, day)
        return room_page(seq, *membership, week)

    async def _first_attempts(self, players: dict[SeatId, str], day: date) -> dict[SeatId, Round]:
        """Whoever first saw the puzzle in a replay, a race or a challenge has none."""
        deal = codes.daily_deal_code(day)
        firsts = await seen.first_races(self._store, list(players.values()), deal)
        replays = {seat: race for seat, race in zip(players, firsts, strict=True) if race}
        places = [(history.SUMMARIES + players[seat], race) for seat, race in replays.items()]
        stored = zip(replays, await self._store.get(places), strict=True)
        rounds = {seat: history.decode_summary(data).round for seat, data in stored if data}
        return {seat: each for seat, each in rounds.items() if each.kind == "solo"}


def _membership(room: Room, player: str) -> _Membership:
    seat = room.seat_of(player)
    if room.kept is None or seat is None or not room.is_member(seat):
        raise Refusal.NOT_A_MEMBER()
    return _Membership(room, room.kept, seat)


def _owned(room: Room, player: str) -> Room:
    keeping.need_owner(_membership(room, player).room, player)
    return room
