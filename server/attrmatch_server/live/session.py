"""One client's conversation: its greeting, then its requests, one at a time and in order."""

import asyncio
import logging
import secrets
from functools import partial
from itertools import count
from typing import Final

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_request, salvage_seq
from attrmatch_shared.protocol.errors import Close, Refused
from attrmatch_shared.rooms.state import ConnectionId

from ..buckets import Bucket
from ..peer import Peer, frame
from ..records.players import player_id
from ..store.base import StoreError
from . import queries
from .entering import Entrance
from .node import Node
from .stay import NOT_IN_ROOM, Stay

log = logging.getLogger(__name__)

_MAX_WAITING: Final = 128
_ERRANDS_A_SECOND: Final = 10
_HELLO_FIRST: Final = ("hello_first", "The first message must be hello.")
_STORE_DOWN: Final = ("store_unavailable", "The server cannot reach its store. Try again shortly.")
_stays: Final = count(1)


class Session:
    __slots__ = (
        "_build",
        "_busy",
        "_cheers",
        "_errands",
        "_node",
        "_peer",
        "_round_trip",
        "_stay",
        "_tab",
        "_waiting",
        "player",
    )

    def __init__(self, node: Node, peer: Peer, build: str) -> None:
        self._node = node
        self._peer = peer
        self._build = build
        self.player = ""  # Empty until hello.
        self._tab = ""
        self._stay: Stay | None = None
        self._round_trip = 0
        self._waiting: list[tuple[requests.Request, Millis]] = []
        self._busy = False
        self._cheers = Bucket(3, 1)
        self._errands = Bucket(3 * _ERRANDS_A_SECOND, _ERRANDS_A_SECOND)

    def receive(self, data: bytes) -> None:
        now = self._node.services.clock.now()
        try:
            message = decode_request(data)
            if isinstance(message, requests.Request):
                if not self.player:
                    raise Refused(*_HELLO_FIRST)
                if not self._busy:
                    self._take(message, now)
                elif len(self._waiting) < _MAX_WAITING:
                    self._waiting.append((message, now))
                else:
                    raise Refused("rate_limited", "Too many requests are waiting for an answer.")
            elif isinstance(message, requests.Hello):
                self._greet(message, now)
            elif not self.player:
                raise Refused(*_HELLO_FIRST)
            elif isinstance(message, requests.Ping):
                self._send(events.Pong(message.sent, now))
            elif not isinstance(message, requests.React) or self._cheers.take():
                self._present_stay().pass_on(message)
        except Refused as refusal:
            self.refuse_message(data, refusal)

    def refuse_message(self, data: bytes, refusal: Refused) -> None:
        self._refuse(salvage_seq(data), refusal)

    def measured(self, round_trip: Millis) -> None:
        self._round_trip = round_trip
        if self._stay is not None:
            self._stay.measured(round_trip)

    def closed(self) -> None:
        self._node.peers.discard(self._peer)
        self._waiting.clear()
        self._end_stay()

    def _greet(self, hello: requests.Hello, now: Millis) -> None:
        if self.player:
            raise Refused("not_allowed", "This socket has already said hello.")
        if hello.protocol != PROTOCOL_VERSION:
            reason = f"This server speaks protocol {PROTOCOL_VERSION}, not {hello.protocol}."
            self._refuse(None, Refused("unsupported_protocol", reason))
            self._peer.close(Close.UNSUPPORTED_PROTOCOL, reason)
            return
        token = hello.token or secrets.token_urlsafe(24)
        self.player = player_id(token)
        self._tab = hello.tab or secrets.token_urlsafe(6)
        services = self._node.services
        config, today = services.config, services.today().isoformat()
        self._send(
            events.Welcome(
                PROTOCOL_VERSION,
                token,
                now,
                today,
                self._build,
                config.public_url,
                config.local_only,
            )
        )
        self._node.peers.add(self._peer)
        if not services.health.ok:
            self._send(events.Health(ok=False))

    def _take_next(self) -> None:
        self._busy = False
        while self._waiting and not self._busy:
            self._take(*self._waiting.pop(0))

    def _take(self, request: requests.Request, received: Millis) -> None:
        try:
            if isinstance(request, requests.Command):
                self._present_stay().act(request, received, self._round_trip // 2)
            else:
                self._node.services.spawn(self._run_errand(request))
            self._busy = True
        except Refused as refusal:
            self._refuse(request.seq, refusal)

    async def _run_errand(self, request: requests.Request) -> None:
        """A request that reads the store. These cost more than moves, so they are paced."""
        try:
            if self._errands.spend() < 0:
                await asyncio.sleep(1 / _ERRANDS_A_SECOND)
            if self._peer not in self._node.peers:
                return
            if not isinstance(request, requests.Query):
                self._end_stay()
            if isinstance(request, requests.Exit):
                self._send(events.Done(request.seq, "ok"))
            elif not self._node.services.health.ok:
                raise Refused(*_STORE_DOWN)
            elif isinstance(request, requests.Query):
                self._send(await queries.answer(self._node, self.player, request))
            elif isinstance(request, requests.Entry):
                await self._enter(request)
        except Refused as refusal:
            self._refuse(request.seq, refusal)
        except StoreError:
            self._refuse(request.seq, Refused(*_STORE_DOWN))
        except Exception:
            log.exception("a %s request failed", type(request).__name__)
            self._refuse(request.seq, Refused("internal", "The server failed at that."))
        finally:
            self._take_next()

    async def _enter(self, request: requests.Entry) -> None:
        connection = ConnectionId(self._node.services.health.node, next(_stays), self._tab)
        self._stay = stay = Stay(
            self._node, self._peer, self.player, connection, self._refuse, self._take_next
        )
        await Entrance(self._node, stay.viewer, partial(stay.enter, request.seq)).open(request)

    def _present_stay(self) -> Stay:
        if self._stay is None:
            raise Refused(*NOT_IN_ROOM)
        return self._stay

    def _end_stay(self) -> None:
        if self._stay is not None:
            self._stay.end()
            self._stay = None

    def _refuse(self, seq: int | None, refusal: Refused) -> None:
        self._node.services.metrics.refusals.labels(refusal.code).inc()
        self._send(events.Error(seq, refusal.code, refusal.reason))

    def _send(self, event: events.Event) -> None:
        self._peer.send(frame(event))
