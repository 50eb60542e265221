"""One client's conversation: its greeting, then its requests, one at a time and in order.

A command goes to the actor of the client's room, which answers it. Entering a room and queries
need the store, so each runs as a task. A request that comes while one is unfinished waits.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.base import Answer, Query, Request
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_request, salvage_seq
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import Act, Erase, Merge
from attrmatch_shared.rooms.state import Receipt

from ..buckets import Bucket
from ..cluster.clock import Clock
from ..cluster.health import StoreHealth
from ..cluster.load import LoadMeter
from ..peer import Peer, frame
from ..records.device_lists import Standing
from ..records.players import player_id
from ..rooms.actor import RoomActor
from ..rooms.answers import Answers
from ..rooms.viewer import Viewer
from ..store.base import StoreError
from ..tasks import Tasks
from .caller import Caller, new_guess_limit
from .clients import Clients
from .identities import Identities
from .join import Joiner
from .queries import Queries

logger = logging.getLogger(__name__)

_MAX_WAITING: Final = 128
_TASKS_A_SECOND: Final = 10
_CHECK_TAP_EVERY: Final = 2 * SECOND


class Session:
    def __init__(
        self,
        peer: Peer,
        clients: Clients,
        identities: Identities,
        joiner: Joiner,
        queries: Queries,
        answers: Answers,
        clock: Clock,
        health: StoreHealth,
        load: LoadMeter,
        tasks: Tasks,
    ) -> None:
        self._peer = peer
        self._clients = clients
        self._identities = identities
        self._joiner = joiner
        self._queries = queries
        self._answers = answers
        self._clock = clock
        self._health = health
        self._load = load
        self._tasks = tasks
        self.device = self.player = ""  # Empty until hello.
        self._is_known = False  # Whether the device's player has been looked up.
        self._is_signed_out = False
        self._erased_at: Millis = 0
        self._knows_erasure: Millis | None = None  # The latest, if the client asked to be told.
        self._is_outdated = False  # The client has yet to drop what it kept of an erased player.
        self._tab = ""
        self._viewing: tuple[RoomActor, Viewer] | None = None
        self._round_trip = 0
        self._current: asyncio.Future[Any] | None = None  # The latest request to be started.
        self._waiting: list[tuple[Request, Millis]] = []
        self._reaction_limit = Bucket(3, 1)
        self._task_limit = Bucket(3 * _TASKS_A_SECOND, _TASKS_A_SECOND)
        self._guess_limit = new_guess_limit()

    def receive(self, data: bytes) -> None:
        """The transport calls this with each message."""
        try:
            message = decode_request(data)
            if isinstance(message, requests.Hello):
                self._greet(message)
            elif not self.player:
                raise Refusal.HELLO_FIRST()
            elif isinstance(message, Request):
                self._start_in_turn(message, self._clock.now())
            else:
                self._take_unanswered(message)
        except Refused as refusal:
            self.refuse_message(data, refusal)

    def _start_in_turn(self, request: Request, received: Millis) -> None:
        if self._waiting or not self._is_free():
            if len(self._waiting) >= _MAX_WAITING:
                raise Refusal.TOO_MANY_REQUESTS()
            if not self._waiting and self._current is not None:
                self._current.add_done_callback(self._start_waiting)
            self._waiting.append((request, received))
        else:
            self._start(request, received)

    def _start(self, request: Request, received: Millis) -> None:
        if not isinstance(request, requests.Command):
            self._current = self._tasks.spawn(self._run_as_task(request))
            return
        actor, viewer = self._room()
        if viewer.seat is None:
            raise Refusal.SPECTATOR_CANNOT_ACT()
        viewer.heard_at, lag = received, self._round_trip // 2
        act = Act(viewer.seat, viewer.connection, request, received, lag)
        self._current = actor.submit(act, viewer)

    def _is_free(self) -> bool:
        return self._current is None or self._current.done()

    def _start_waiting(self, _: object) -> None:
        while self._waiting and self._is_free():
            request, received = self._waiting.pop(0)
            try:
                self._start(request, received)
            except Refused as refusal:
                self._answers.send(self._peer, request.seq, refusal)
        if self._waiting and self._current is not None:
            self._current.add_done_callback(self._start_waiting)

    def _room(self) -> tuple[RoomActor, Viewer]:
        if self._viewing is None or self._viewing[1].has_left:
            raise Refusal.NOT_IN_ROOM()
        return self._viewing

    def _take_unanswered(
        self, message: requests.Ping | requests.Follow | requests.Pick | requests.React
    ) -> None:
        if isinstance(message, requests.Ping):
            self._peer.send(frame(events.Pong(message.sent, self._clock.now())))
            return
        if isinstance(message, requests.React) and not self._reaction_limit.take():
            return
        actor, viewer = self._room()
        if isinstance(message, requests.Follow):
            actor.follow(viewer, message)
        elif viewer.seat is None and isinstance(message, requests.Pick):
            raise Refusal.SPECTATOR_CANNOT_PICK()
        elif self._load.admits_presence():
            actor.relay(viewer, message)

    def _greet(self, hello: requests.Hello) -> None:
        if self.player:
            raise Refusal.HELLO_TWICE()
        if hello.protocol != PROTOCOL_VERSION:
            refusal = Refusal.UNSUPPORTED_PROTOCOL(ours=PROTOCOL_VERSION, theirs=hello.protocol)
            self._answers.send(self._peer, None, refusal)
            self._peer.close(Close.UNSUPPORTED_PROTOCOL, refusal.reason)
            return
        token = hello.token or secrets.token_urlsafe(24)
        self.device = self.player = player_id(token)
        self._identities.add(self)
        self._tab = hello.tab or secrets.token_urlsafe(6)
        self._clients.welcome(self._peer, token)
        self._knows_erasure = hello.erased_at
        if hello.token and hello.erased_at is not None:
            self._identities.look_up_soon(self)

    async def _run_as_task(self, request: Request) -> None:
        if self._task_limit.spend() < 0:  # These cost more than moves, so they are paced.
            await asyncio.sleep(1 / _TASKS_A_SECOND)
        if self._peer not in self._clients:
            return
        result: Receipt | Answer | Refused | None
        try:
            result = await self._carry_out(request)
        except Refused as refusal:
            result = refusal.with_traceback(None)  # The traceback would make a reference cycle.
        except StoreError:
            result = Refusal.STORE_UNAVAILABLE()
        except Exception:
            logger.exception("a %s request failed", type(request).__name__)
            result = Refusal.INTERNAL()
        if result is not None:
            self._answers.send(self._peer, request.seq, result)

    async def _carry_out(self, request: Request) -> Receipt | Answer | None:
        """Returns the answer, unless a room has sent it."""
        if self._viewing is not None:
            self._viewing[1].heard_at = self._clock.now()
        if not isinstance(request, Query):
            self._exit_room()
        if isinstance(request, requests.Exit):
            return Receipt(request.seq, "ok")
        if not self._health.ok:
            raise Refusal.STORE_UNAVAILABLE()
        await self._identities.look_up(self, is_first=not self._is_known)
        self._is_known = True
        if self._is_signed_out:
            raise Refusal.SIGNED_OUT()
        if self._is_outdated:  # The request may hold the erased name.
            return None
        caller = Caller(self.player, self.device, self._peer.address, self._guess_limit, None)
        if self._viewing is not None:
            actor, viewer = self._viewing
            caller = caller._replace(room=actor.room, seat=None if viewer.has_left else viewer.seat)
        if isinstance(request, Query):
            return await self._queries.answer(caller, request)
        assert isinstance(request, requests.Entry)
        viewer = self._joiner.new_viewer(self._peer, caller, self._tab, request.seq)
        self._viewing = await self._joiner.join(viewer, request, caller), viewer
        self._update_viewer()
        # Meanwhile the socket may have closed, or been signed out.
        if self._peer not in self._clients or self._is_signed_out or self._is_outdated:
            self._exit_room()
        elif viewer.tap:
            self._check_tap_soon(*self._viewing)
        return None

    def _check_tap_soon(self, actor: RoomActor, viewer: Viewer) -> None:
        """A homework round has a room of its own, which hears nothing of the class."""

        async def check() -> None:
            with suppress(StoreError):
                if not await self._joiner.is_still_tapped(viewer):
                    actor.eject(viewer, Refusal.NAME_FREED())
            self._check_tap_soon(actor, viewer)

        def start() -> None:
            if not viewer.has_left:
                self._tasks.spawn(check())

        self._clock.call_at(self._clock.now() + _CHECK_TAP_EVERY, start)

    def become(self, standing: Standing) -> None:
        if standing.is_erasing or standing.erased_at > self._erased_at:
            self._erased_at = standing.erased_at
            self._erase_unstored_round()
        if self._is_signed_out or self._is_outdated:
            return
        if standing.owner == "":
            self._is_signed_out = True
            self._hang_up(self._close_signed_out)
        elif self._knows_erasure is not None and self._erased_at > self._knows_erasure:
            self._is_outdated = True
            self._hang_up(self._close_erased)
        else:
            self.player = standing.owner or self.device
            self._update_viewer()

    def _erase_unstored_round(self) -> None:
        """No erasure can find it, and its first tap would store the name again."""
        if self._viewing is not None:
            actor, viewer = self._viewing
            if actor.room.awaits_first_tap and not viewer.has_left:
                actor.submit(Erase(viewer.player))

    def _hang_up(self, close: Callable[[object], None]) -> None:
        self._waiting.clear()
        self._exit_room()
        if self._current is None:
            close(None)
        else:  # It gets its answer first, and may be the very request to sign out or to erase.
            self._current.add_done_callback(close)

    def _close_signed_out(self, _: object) -> None:
        self._peer.close(Close.SIGNED_OUT, Refusal.SIGNED_OUT.english)

    def _close_erased(self, _: object) -> None:
        self._peer.send(frame(events.Erased(self._erased_at)))
        self._peer.close(Close.RECONNECT, "This player was erased.")

    def _update_viewer(self) -> None:
        if self._viewing is None:
            return
        actor, viewer = self._viewing
        if viewer.player != self.player and not viewer.has_left:
            if actor.room.awaits_first_tap:  # It is not stored, so no merge can find it.
                actor.submit(Merge(viewer.player, self.player))
            viewer.player = self.player

    def _exit_room(self) -> None:
        if self._viewing is not None:
            (actor, viewer), self._viewing = self._viewing, None
            actor.detach(viewer)

    # The rest of what the transport calls.

    def refuse_message(self, data: bytes, refusal: Refused) -> None:
        self._answers.send(self._peer, salvage_seq(data), refusal)

    def measured(self, round_trip: Millis) -> None:
        self._round_trip = round_trip
        if self._viewing is not None and not self._viewing[1].has_left:
            actor, viewer = self._viewing
            actor.measured(viewer, round_trip)

    def closed(self) -> None:
        self._clients.discard(self._peer)
        self._identities.discard(self)
        self._waiting.clear()
        self._exit_room()
