"""The wiring: a node's parts are made here, and each is handed what it needs."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Final, TypeVar

from .cluster.clock import Clock
from .cluster.health import StoreHealth
from .cluster.heartbeat import Heartbeat
from .cluster.load import LoadMeter
from .config import Config
from .metrics import Metrics
from .peer import Peer
from .rooms import sweeper
from .rooms.actor import RoomActor
from .rooms.answers import Answers
from .rooms.broadcast import Broadcaster
from .rooms.log import RoomLog
from .rooms.presence import Presence
from .rooms.registry import RoomRegistry
from .session.calendar import Calendar
from .session.classes import ClassQueries
from .session.clients import Clients
from .session.current_room import CurrentRooms
from .session.devices import DeviceQueries
from .session.groups import GroupQueries
from .session.homework import HomeworkQueries
from .session.identities import Identities
from .session.join import Joiner
from .session.network import LocalNetwork
from .session.queries import Queries
from .session.room_codes import RoomCodes
from .session.session import Session
from .session.solo import SoloQueries
from .session.throttle import Throttle
from .store.base import Store, StoreError
from .tasks import Tasks
from .transport import addresses
from .transport.assets import Assets
from .transport.listener import Listener
from .transport.site import Site

_DRAIN_SECONDS: Final = 3.0
_PEER_IS_GONE: Final = 64  # ERROR_NETNAME_DELETED
_T = TypeVar("_T")


class Node:
    """The parts that run rooms. The operator's commands use one too, with no sockets."""

    def __init__(
        self,
        store: Store,
        config: Config,
        clock: Clock,
        on_health: Callable[[bool], None],
        has_clients: Callable[[], bool],
    ) -> None:
        self.store = store
        self.clock = clock
        self.metrics = Metrics()
        self.tasks = Tasks()
        self.health = StoreHealth(on_health)
        self.heartbeat = Heartbeat(store, clock, self.health, has_clients, self._on_node_lost)
        self.answers = Answers(self.metrics.refusals, has_other_nodes=store.shared)
        self.rooms = RoomRegistry(self.tasks, self._new_actor)
        self._max_room_bytes = config.limits.max_room_bytes

    def _new_actor(self, id_: str) -> RoomActor:
        store, node = self.store, self.heartbeat.node
        log = RoomLog(store, self.tasks, node, id_, self._max_room_bytes)
        broadcaster = Broadcaster(log.room, self.answers)
        presence = Presence(log.room, node, partial(store.publish, id_) if store.shared else None)
        return RoomActor(
            log, broadcaster, presence, self.clock, self.heartbeat, self.health, self.metrics
        )

    def _on_node_lost(self) -> None:
        self.tasks.spawn(sweeper.sweep_after_node_loss(self.store, self.rooms))

    async def stop(self) -> None:
        """Let the rooms store what they have in hand, then end them."""
        await self.tasks.wait(_DRAIN_SECONDS)
        if not self.health.ok:  # Rooms that give up waiting are no sign of recovery.
            self.health.failed(self, StoreError())
        await self.tasks.cancel()


class Server(Node):
    """A node with sessions, a listener and the periodic jobs."""

    def __init__(self, store: Store, config: Config, clock: Clock) -> None:
        assets = Assets()
        self.calendar = calendar = Calendar(clock, config.time_zone)
        self.clients = clients = Clients(config, clock, calendar, assets.build)
        super().__init__(store, config, clock, clients.announce_health, lambda: len(clients) > 0)
        self.load = LoadMeter(self.metrics.shed)
        self._retention_days = config.retention_days
        self._is_on_lan = config.lan
        self._jobs = Tasks()

        throttle, today, node = Throttle(), calendar.today, self.heartbeat.node
        submit, limits = self.rooms.submit, config.limits
        codes = RoomCodes(store, limits.max_wrong_codes)
        joiner = Joiner(store, self.rooms, clock, today, self.load, throttle, limits, codes, node)
        groups = GroupQueries(
            store,
            clock,
            today,
            throttle,
            submit,
            codes,
            limits.max_kept_rooms,
            limits.max_newly_kept,
        )
        classes = ClassQueries(store, clock, throttle, submit, codes, groups)
        homework = HomeworkQueries(store, clock.now, submit, classes, limits.max_new_rounds)
        devices = DeviceQueries(store, clock, limits, submit)
        current = CurrentRooms(store, clock.now, throttle, submit, codes)
        self.solo = SoloQueries(
            store, clock, calendar, self.load, throttle, submit, limits.max_new_rounds
        )
        queries = Queries(
            store,
            clock.now,
            calendar,
            throttle,
            submit,
            groups,
            classes,
            homework,
            devices,
            current,
            self.solo,
        )
        self._identities = identities = Identities(store, clock, submit)

        def open_session(peer: Peer) -> Session:
            parts = (self.answers, clock, self.health, self.load, self.tasks)
            return Session(peer, clients, identities, joiner, queries, *parts)

        site = Site(config, self.metrics, assets, lambda: self.health.ok)
        self.listener = Listener(config, self.metrics, site, open_session)
        self.metrics.rooms.set_function(lambda: len(self.rooms))
        self.metrics.store_up.set_function(lambda: self.health.ok)
        self.metrics.load.set_function(lambda: self.load.level)
        self.metrics.checkpoint_overdue_seconds.set_function(store.checkpoint_overdue_seconds)

    async def start(self, sock: socket.socket) -> None:
        await self.heartbeat.try_beat()
        self._jobs.spawn(self.heartbeat.run())
        self._jobs.spawn(self.load.run())
        self._jobs.spawn(sweeper.keep_sweeping(self.store, self.clock, self.rooms))
        self._jobs.spawn(sweeper.keep_expiring(self.store, self.clock, self._retention_days))
        self._jobs.spawn(sweeper.keep_merging(self.store, self.clock, self.rooms))
        self._jobs.spawn(sweeper.keep_erasing(self.store, self.clock, self.rooms))
        self._jobs.spawn(sweeper.keep_erasing_leavers(self.store, self.clock, self.rooms))
        self._jobs.spawn(self._identities.run())
        if self._is_on_lan:
            self.clients.network = network = LocalNetwork(lambda: addresses.lan_url(sock))
            network.on_change.append(self.clients.announce)
            self._jobs.spawn(network.follow())
        await self.listener.open(sock)

    async def stop(self) -> None:
        await self.listener.close()
        await self._jobs.cancel()
        await super().stop()


@asynccontextmanager
async def running(
    store: Store, config: Config, sock: socket.socket, clock: Clock | None = None
) -> AsyncIterator[Server]:
    """A server on this listening socket, for the length of the block."""
    server = Server(store, config, clock or Clock())
    try:
        await server.start(sock)
        yield server
    finally:
        await server.stop()


async def until_signalled(ready: Callable[[], None]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    ready()
    await stop.wait()


def run(main: Coroutine[Any, Any, _T]) -> _T:
    """Run on uvloop where that is installed."""
    try:
        import uvloop
    except ImportError:
        with asyncio.Runner() as runner:
            runner.get_loop().set_exception_handler(_report_unless_hung_up)
            return runner.run(main)
    return uvloop.run(main)


def _report_unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows' loop prints a traceback for a client that only went away."""
    error = context.get("exception")
    if not isinstance(error, ConnectionError) and getattr(error, "winerror", 0) != _PEER_IS_GONE:
        loop.default_exception_handler(context)
