"""Servers inside the test's own process, on real sockets and a real store, whose time can skip."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from itertools import cycle
from operator import attrgetter
from unittest.mock import patch

from attrmatch_client import Client
from attrmatch_client.state import RoomState, advance
from attrmatch_server import app
from attrmatch_server.cluster.clock import Clock
from attrmatch_server.cluster.load import LoadMeter
from attrmatch_server.config import Config, Limits
from attrmatch_server.opening import open_store
from attrmatch_server.records import groups, rooms
from attrmatch_server.transport import addresses
from attrmatch_shared.engine.timing import COOLDOWN, COUNTDOWN
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot


class SkippingClock(Clock):
    """Lets time pass at once, on the wall clock too. Real timers then fire when they are due."""

    def __init__(self):
        super().__init__()
        self.stepped = 0  # How far the wall clock alone has been set.
        self._skipped = 0
        self._timers = set()

    @property
    def skipped(self):
        return self._skipped

    @skipped.setter
    def skipped(self, total):
        self._offset += total - self._skipped
        self._skipped = total
        for timer in self._timers:
            timer.arm()

    def twin(self):
        """The clock of another process, which knows nothing but the wall clock and the store."""
        clock = SkippingClock()
        clock.stepped, clock.skipped = self.stepped, self.skipped
        return clock

    def call_at(self, due, callback):
        return _Timer(partial(super().call_at, due), callback, self._timers)

    async def _read_wall_clock(self, store):
        return await store.time() + self._skipped + self.stepped


class _Timer:
    def __init__(self, schedule, callback, pending):
        self._schedule, self._callback, self._pending = schedule, callback, pending
        self._handle = schedule(self._fire)
        pending.add(self)

    def arm(self):
        self._handle.cancel()
        self._handle = self._schedule(self._fire)

    def cancel(self):
        self._handle.cancel()
        self._pending.discard(self)
        self._callback = None  # As a real timer does, so that it leaves no cycle.

    def _fire(self):
        self._pending.discard(self)
        self._callback()


class SetLoad(LoadMeter):
    """The loop here also runs the test and its clients, so a test sets `level` itself."""

    async def run(self):
        pass


class Service:
    """One node on SQLite, or two on Redis with successive clients on alternate nodes."""

    def __init__(self, folder, redis=None, config=None):
        self.folder, self.redis = folder, redis
        self.config = config or Config(limits=Limits(max_messages=10_000))  # Skips refill none.
        self.clock = SkippingClock()
        self.nodes, self.urls = [], []
        self._addresses = [0, 0] if redis else [0]
        self._turns = cycle(range(len(self._addresses)))
        self._servers, self._clients = AsyncExitStack(), AsyncExitStack()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self._clients.aclose()
        await self.stop()

    @property
    def store(self):
        return self.nodes[0].store

    async def start(self):
        enter = self._servers.enter_async_context
        for index, number in enumerate(self._addresses):
            listener = self._servers.enter_context(addresses.bind("127.0.0.1", number))
            self._addresses[index] = listener.getsockname()[1]
            store = await enter(open_store(self.folder, self.redis, access="serve"))
            with patch.object(app, "LoadMeter", SetLoad):
                node = await enter(app.running(store, self.config, listener, self.clock))
            self.nodes.append(node)
        self.urls = [f"http://127.0.0.1:{number}" for number in self._addresses]

    async def stop(self):
        await self._servers.aclose()
        self.nodes = []

    def is_loaded(self, code):
        return any(code in node.rooms for node in self.nodes)

    async def until_closed(self, code):
        """Wait for the sweep to close a room whose time is up."""
        async with asyncio.timeout(20):
            while await self.store.read(code, 0):  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    def today(self):
        return self.nodes[0].calendar.today()

    def announce_build(self, build):
        """Greet clients as a server with another browser client would."""
        for node in self.nodes:
            node.clients.build = build

    def next_url(self):
        return self.urls[next(self._turns)]

    async def client(self, **options):
        return await self._clients.enter_async_context(Client(self.next_url(), **options))

    def skip(self, milliseconds):
        self.clock.skipped += milliseconds

    async def room(self, racers=2, **settings):
        """Clients seated in a new room, the host first."""
        clients = [await self.client() for _ in range(racers)]
        code = await clients[0].create()
        if settings:
            await clients[0].configure(**settings)
        for guest in clients[1:]:
            await guest.join(code)
        return clients

    async def start_race(self, host, *guests):
        """Wait for this very race. A client that is sent it late, or not yet, has the last one."""
        await host.start()
        race = (await self.stored_room(host)).race
        self.skip(COUNTDOWN)
        for client in (host, *guests):
            if client.state.seat in race.runs or not race.config.spectator_delay:
                await client.until(lambda s: s.race and s.race.number == race.config.number)
                await client.until(lambda s: s.race.phase == "running")
                await client.until(lambda s: s.board or s.seat not in s.runs)

    async def stored_room(self, client):
        return await rooms.load(
            self.store, await groups.room_for(self.store, client.state.room.code)
        )

    async def claim(self, client, cards=None):
        """Claim these cards, or the first set, once any beat, scans or cooldown have passed."""
        turned_up = max((down.until for down in client.state.board.face_down), default=0)
        self.skip(max(COOLDOWN, turned_up - self.clock.now()))
        return await client.claim(cards or client.state.sets()[0])

    async def finish(self, client):
        while client.state.racing:
            await self.claim(client)

    async def play_solo(self, client, mode="puzzle", **options):
        """Play a solo round to its end. Returns the id of its replay."""
        await client.solo(mode, **options)
        await client.begin()
        await self.finish(client)
        return client.state.race.replay

    def is_up_to_date(self, client):
        """Whether what it was told bit by bit adds up to what a newcomer would be told."""
        told, fresh = client.state, RoomState()
        room = self.nodes[0].rooms.actor(told.room.code).room
        for event in Diff(None, RoomSnapshot(room)).events_for(Viewpoint(told.seat))[0]:
            advance(fresh, event)
        parts = attrgetter("race", "runs", "boards", "match")
        return parts(told) == parts(fresh)

    async def spectator(self, of):
        """A new client that watches the room that another is in."""
        watcher = await self.client()
        await watcher.watch(of.state.room.code)
        return watcher


async def eventually(condition, seconds=20):
    """Wait for something inside a server, which offers no event to wait on."""
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
