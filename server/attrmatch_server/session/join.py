"""The ways into a room: which room each request leads to, and what to open if it is not there."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import count
from typing import Final

from msgspec.structs import replace

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.rules import Rules, why_unplayable
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol import requests
from attrmatch_shared.records.work import homework_field
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import Arrive, NewRoom, NewSolo
from attrmatch_shared.rooms.state import ConnectionId

from ..buckets import Allowance
from ..cluster.clock import Clock
from ..cluster.load import LoadMeter
from ..config import Limits
from ..peer import Peer
from ..records import challenges, groups, homework, learning, listings, paces, rooms, seen
from ..rooms.actor import RoomActor
from ..rooms.registry import RoomRegistry
from ..rooms.viewer import Viewer
from ..store.base import Store
from .calendar import day_of, read_day
from .caller import Caller
from .room_codes import RoomCodes, network_of
from .throttle import Throttle

_TIME_TO_SETTLE_IN: Final = SECOND // 2


class Joiner:
    def __init__(
        self,
        store: Store,
        registry: RoomRegistry,
        clock: Clock,
        today: Callable[[], date],
        load: LoadMeter,
        throttle: Throttle,
        limits: Limits,
        room_codes: RoomCodes,
        node: str,
    ) -> None:
        self._store = store
        self._registry = registry
        self._clock = clock
        self._today = today
        self._load = load
        self._throttle = throttle
        self._node = node
        self._connections = count(1)
        self._matchmaking = asyncio.Lock()
        self._new_rooms = Allowance(limits.max_new_rooms)
        self._new_rounds = Allowance(limits.max_new_rounds)
        self._codes = room_codes

    def new_viewer(self, peer: Peer, caller: Caller, tab: str, seq: int) -> Viewer:
        return Viewer(
            peer,
            caller.player,
            caller.device,
            ConnectionId(self._node, next(self._connections), tab, network_of(peer.address)),
            seq,
            self._clock.now(),
        )

    async def join(self, viewer: Viewer, request: requests.Entry, caller: Caller) -> RoomActor:
        """Attach the viewer to the room that the request leads to. Raises `Refused`."""
        if isinstance(request, requests.Watch):
            return await self._by_code(viewer, caller, request.code, None)
        arrival = _arrival(viewer, request)
        if not isinstance(request, requests.Solo | requests.TakeChallenge):  # Nobody to even with.
            arrival = replace(arrival, paces=await paces.of(self._store, viewer.player))
        match request:
            case requests.Create():
                return await self._create(viewer, arrival, NewRoom(settings=_settings(request)))
            case requests.Join():
                return await self._by_code(viewer, caller, request.code, arrival)
            case requests.Quick():
                return await self._quick(viewer, arrival)
            case requests.Solo(homework=int(id_)):
                return await self._homework(viewer, arrival, id_, request.code)
            case requests.Solo():
                return await self._solo(viewer, arrival, request, caller.device)
            case requests.TakeChallenge():
                return await self._challenge(viewer, arrival, request, caller.device)

    async def is_still_tapped(self, viewer: Viewer) -> bool:
        assert viewer.tap is not None
        id_, pupil = viewer.tap
        return await groups.tapped_by(self._store, id_, viewer.device) == pupil

    async def _attach(self, viewer: Viewer, code: str, arrival: Arrive | None) -> RoomActor:
        actor = self._registry.actor(code)
        await actor.attach(viewer, arrival)
        return actor

    async def _attach_if_open(self, viewer: Viewer, code: str, arrival: Arrive) -> RoomActor | None:
        """None if there is no such room."""
        try:
            return await self._attach(viewer, code, arrival)
        except Refused as refusal:
            if refusal.code != "unknown_room":
                raise
            return None

    def _admit_new(self, viewer: Viewer, allowance: Allowance, too_many: Refusal) -> None:
        if not self._load.admits_room():
            raise Refusal.OVERLOADED()
        if not allowance.take(viewer.peer.address):
            raise too_many()

    async def _create(self, viewer: Viewer, arrival: Arrive, opening: NewRoom) -> RoomActor:
        self._admit_new(viewer, self._new_rooms, Refusal.TOO_MANY_NEW_ROOMS)
        while True:
            code = await rooms.free_code(self._store)
            try:
                return await self._attach(viewer, code, replace(arrival, opening=opening))
            except Refused as refusal:
                if refusal.code not in ("not_allowed", "newer_data"):  # The code is taken.
                    raise

    async def _by_code(
        self, viewer: Viewer, caller: Caller, typed: str, arrival: Arrive | None
    ) -> RoomActor:
        viewer.invitation = codes.parse_invitation(typed)
        arrival = arrival and replace(arrival, invitation=viewer.invitation)

        async def enter(id_: str) -> RoomActor:
            if arrival and (pupil := await groups.tapped_by(self._store, id_, viewer.device)):
                as_pupil = replace(arrival, paces=await paces.of(self._store, pupil))
                return await self._attach(viewer, id_, as_pupil)
            return await self._attach(viewer, id_, arrival)

        return await self._codes.use(caller, typed, enter)

    async def _quick(self, viewer: Viewer, arrival: Arrive) -> RoomActor:
        async with self._matchmaking:  # One at a time, so that two people who tap together meet.
            soon = self._clock.now() + _TIME_TO_SETTLE_IN
            for listing in await listings.public_rooms(self._store):
                if listing.open and (listing.starts_by or 0) > soon:
                    with suppress(Refused):
                        return await self._attach(viewer, listing.code, arrival)
            return await self._create(viewer, arrival, NewRoom(quick=True))

    async def _solo(
        self, viewer: Viewer, arrival: Arrive, request: requests.Solo, device: str
    ) -> RoomActor:
        """A round that has begun stays open to its player, whatever would stop a new one."""
        code = solo_code(device, request.round)
        if actor := await self._attach_if_open(viewer, code, arrival):
            return actor
        self._admit_new(viewer, self._new_rounds, Refusal.TOO_MANY_NEW_ROUNDS)
        config = solo_config(request, self._today())
        # People are ranked on these deals, and a look at an untouched table leaves no trace.
        if config.day or (request.deal and await challenges.any_on(self._store, config.deal)):
            config = replace(config, face_down=True)
        return await self._attach(viewer, code, replace(arrival, opening=NewSolo(config)))

    async def _homework(
        self, viewer: Viewer, arrival: Arrive, id_: int, class_code: str | None
    ) -> RoomActor:
        """The room is named after the pupil, so that each of their devices comes to it."""
        store, today = self._store, self._today()
        who = await homework.learner_at(store, viewer.player, viewer.device, class_code)
        player, task = who.player, who.assignment(id_).task
        (work,) = await learning.find(store, [(player, homework_field(id_))])
        if who.lesson:
            if work.done_at is not None:  # Its room would show how it went.
                raise Refusal.HOMEWORK_HAS_NO_ROUND()
            viewer.tap = who.lesson.room, player
            arrival = replace(arrival, player=player, name="", avatar=None)
        code = work.room or codes.long_id("homework", player, id_, work.turns)
        if actor := await self._attach_if_open(viewer, code, arrival):
            return actor
        if work.done_at is not None or not task.is_round:
            raise Refusal.HOMEWORK_HAS_NO_ROUND()
        self._admit_new(viewer, self._new_rounds, Refusal.TOO_MANY_NEW_ROUNDS)
        daily = codes.daily_deal_code(today)
        # Whoever knows the day's puzzle gets one of their own.
        is_daily = task.kind == "daily" and await seen.first_races(store, [player], daily) == [None]
        asked = requests.Solo(0, code, task.mode, day="today" if is_daily else None)
        config = replace(solo_config(asked, today), rules=task.rules, face_down=True)
        config = replace(config, homework=id_, lesson=who.lesson)
        return await self._attach(viewer, code, replace(arrival, opening=NewSolo(config)))

    async def _challenge(
        self, viewer: Viewer, arrival: Arrive, request: requests.TakeChallenge, device: str
    ) -> RoomActor:
        challenge = codes.parse_id(request.challenge)
        code = challenges.attempt_code(device, challenge, request.round)
        async with self._throttle:
            if actor := await self._attach_if_open(viewer, code, arrival):
                return actor
            self._admit_new(viewer, self._new_rounds, Refusal.TOO_MANY_NEW_ROUNDS)
            opening = await challenges.new_attempt(self._store, challenge, _new_race_id())
        opening = replace(opening, config=_dated(opening.config, self._today()))
        return await self._attach(viewer, code, replace(arrival, opening=opening))


def _arrival(
    viewer: Viewer,
    request: requests.Create
    | requests.Join
    | requests.Quick
    | requests.Solo
    | requests.TakeChallenge,
) -> Arrive:
    return Arrive(
        viewer.player,
        viewer.connection,
        "" if isinstance(request, requests.Quick) else request.name,
        takeover=not isinstance(request, requests.Join) or request.takeover,
        avatar=request.avatar,
        program=not isinstance(request, requests.Solo) and request.bot,
        device=viewer.device,
    )


def _settings(request: requests.Create) -> requests.Configure | None:
    asked = requests.Configure(0, mode=request.mode, seconds=request.seconds, cutoff=request.cutoff)
    return None if asked == requests.Configure(0) else asked


def solo_config(request: requests.Solo, today: date) -> RaceConfig:
    day = None if request.day is None else read_day(request.day, today)
    if day is not None:
        deal = codes.daily_deal_code(day)
    elif request.deal is not None:
        deal = codes.parse_deal_code(request.deal)
        day = day_of(deal, today)
    else:
        deal = codes.new_deal_code(request.mode, secrets.randbits(128))
    rules = Rules(codes.mode_of(deal), "own", goal=0, hints=True, seconds=request.seconds)
    if day is not None and rules.seconds:
        raise Refusal.DAILY_HAS_NO_CLOCK()
    if refusal := why_unplayable(rules):
        raise refusal
    named_day = None if day is None else day.isoformat()
    return RaceConfig(
        _new_race_id(), deal, rules, day=named_day, on_its_day=day == today, from_first_tap=True
    )


def _dated(config: RaceConfig, today: date) -> RaceConfig:
    """An attempt at a challenge on a whole daily puzzle is an attempt at that puzzle too."""
    day = None if config.rules.goal else day_of(config.deal, today)
    return replace(config, day=day.isoformat(), on_its_day=day == today) if day else config


def solo_code(device: str, round_: str) -> str:
    return codes.long_id("solo", device, round_)


def _new_race_id() -> str:
    return codes.long_id(secrets.token_hex(16))
