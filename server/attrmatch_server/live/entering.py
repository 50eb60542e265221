"""The ways into a room: which room each request leads to, and what to open if it is not there."""

import re
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from typing import Final, TypeAlias

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.rooms.inputs import Arrive, NewRoom, NewSolo, Opening

from ..buckets import Allowance
from ..records import challenges, keys
from ..records.journal import public_rooms
from .audience import Viewer
from .node import Node

Enter: TypeAlias = Callable[[str, Arrive | None], Awaitable[None]]

_FIRST_DAY: Final = date(2020, 1, 1)
_TIME_TO_SETTLE_IN: Final = SECOND // 2


class Entrance:
    """Leads one viewer into a room. `enter` takes a room code, and None to enter as a spectator."""

    def __init__(self, node: Node, viewer: Viewer, enter: Enter) -> None:
        self._node = node
        self._services = node.services
        self._viewer = viewer
        self._enter = enter

    async def open(self, request: requests.Entry) -> None:
        player, store = self._viewer.player, self._services.store
        match request:
            case requests.Create(name=name):
                await self._create(name, NewRoom())
            case requests.Join() | requests.Watch():
                await self._by_code(request)
            case requests.Quick():
                await self._quick()
            case requests.Solo():
                self._spend(self._services.new_rounds, "rounds")
                code = codes.long_id("solo", player, request.round)
                await self._sit(code, request.name, NewSolo(self._solo_config(request)))
            case requests.TakeChallenge():
                self._spend(self._services.new_rounds, "rounds")
                challenge = tidy_id(request.challenge)
                code = codes.long_id("attempt", player, challenge, request.round)
                await self._sit(
                    code, request.name, await challenges.opening(store, challenge, _id())
                )

    async def _sit(self, code: str, name: str, opening: Opening | None) -> None:
        viewer = self._viewer
        await self._enter(code, Arrive(viewer.player, viewer.connection, name, True, opening))

    def _spend(self, allowance: Allowance, what: str) -> None:
        if not allowance.take(self._viewer.peer.address):
            reason = f"Too many new {what} from your network. Try again in a minute."
            raise Refused("rate_limited", reason)

    async def _create(self, name: str, opening: NewRoom) -> None:
        self._spend(self._services.new_rooms, "rooms")
        while True:
            code = codes.spell(secrets.randbits(64), codes.ROOM_CODE_LENGTH)
            try:
                return await self._sit(code, name, opening)
            except Refused as refusal:
                if refusal.code != "not_allowed":  # That one means the code is taken.
                    raise

    async def _by_code(self, request: requests.Join | requests.Watch) -> None:
        viewer, services = self._viewer, self._services
        address = viewer.peer.address
        try:
            code = codes.parse_room_code(request.code)
        except codes.BadCodeError as error:
            raise Refused("bad_code", str(error)) from None
        # A guesser must not learn which guess was right, but nor can they shut out the seated.
        if services.wrong_codes.is_spent(address):
            (has_seat,) = await services.store.get([(keys.ROOMS_OF + viewer.player, code)])
            if has_seat is None:
                reason = "Too many wrong codes from your network. Try again in a minute."
                raise Refused("rate_limited", reason)
        arrival = None
        if isinstance(request, requests.Join):
            arrival = Arrive(viewer.player, viewer.connection, request.name, request.takeover)
        try:
            await self._enter(code, arrival)
        except Refused as refusal:
            if refusal.code != "unknown_room":
                raise
            services.wrong_codes.take(address)
            if await services.store.score(keys.EXPIRED, code) is not None:
                raise Refused("room_expired", f"Room {code} has expired or was closed.") from None
            # Look-alikes were swapped in, and a code that nobody typed would only puzzle.
            which = f"the code {code}" if code in request.code.upper() else "that code"
            raise Refused("unknown_room", f"There is no room with {which}.") from None

    async def _quick(self) -> None:
        # One at a time, so that two people who tap together meet.
        async with self._node.matchmaking:
            soon = self._services.clock.now() + _TIME_TO_SETTLE_IN
            for listing in await public_rooms(self._services.store):
                if listing.open and (listing.starts_by or 0) > soon:
                    with suppress(Refused):
                        return await self._sit(listing.code, "", None)
            return await self._create("", NewRoom(quick=True))

    def _solo_config(self, request: requests.Solo) -> RaceConfig:
        today = self._services.today()
        day = None if request.day is None else _read_day(request.day, today)
        try:
            if day is not None:
                deal = codes.daily_deal_code(day)
            elif request.deal is not None:
                deal = codes.parse_deal_code(request.deal)
            else:
                deal = codes.new_deal_code(request.mode, secrets.randbits(128))
        except codes.BadCodeError as error:
            raise Refused("bad_code", str(error)) from None
        rules = Rules(codes.mode_of(deal), "own", goal=0, hints=True)
        named_day = None if day is None else day.isoformat()
        return RaceConfig(
            _id(), deal, rules, day=named_day, on_its_day=day == today, from_first_tap=True
        )


def tidy_id(typed: str) -> str:
    """A replay's or challenge's id, as it is stored, from one typed or from its whole link."""
    last_segment = re.split("[?#]", typed)[0].rstrip("/ ").rpartition("/")[2]
    return re.sub("[^A-Z0-9]", "", last_segment.upper())


def _id() -> str:
    return codes.long_id(secrets.token_hex(16))


def _read_day(typed: str, today: date) -> date:
    try:
        day = today if typed == "today" else date.fromisoformat(typed)
    except ValueError:
        raise Refused("bad_date", f"That is not a date. Write it like {today}.") from None
    if day > today:
        raise Refused("future_date", f"The puzzle for {day} is not out yet. Today is {today}.")
    if day < _FIRST_DAY:
        raise Refused("bad_date", f"Daily puzzles go back to {_FIRST_DAY}, and no further.")
    return day
