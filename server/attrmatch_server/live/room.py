"""A room that is loaded on this node: one worker that decides, stores, and only then tells.

While the worker is idle, plain moves take the `Shortcut`.
"""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec import DecodeError, msgpack

from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.protocol.events import Ejected
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.diff import RoomSnapshot
from attrmatch_shared.rooms.inputs import Act, Arrive, Context, Input, Shut, TooEarly, Wake
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room

from ..records import races
from ..records.journal import Appended, CorruptLogError, Journal
from ..store.base import StoreError
from .audience import Audience, Viewer
from .job import Job
from .passing import Passing, PassingNews
from .services import Services
from .shortcut import Shortcut

log = logging.getLogger(__name__)

_RETRY_AFTER: Final = 0.25
_SIGHTINGS_AT_ONCE: Final = 100
_DAMAGED: Final = "This room's stored game is damaged. Please start a new room."
_FREES_SPACE: Final = (requests.EndRace, requests.GiveUp, requests.Leave, requests.Start)
_news: Final[msgpack.Decoder[Appended | PassingNews]] = msgpack.Decoder(Appended | PassingNews)


class LiveRoom:
    def __init__(self, services: Services, code: str, on_unload: Callable[[str], None]) -> None:
        self.code = code
        self._services = services
        self._on_unload = on_unload
        store, node = services.store, services.health.node
        self._journal = Journal(store, code, node)
        self.audience = Audience(RoomSnapshot(self._journal.room))
        publish = partial(store.publish, code) if store.shared else None
        self.passing = Passing(self.audience, node, publish)
        self.shortcut = Shortcut(services, self._journal, self.audience, self.passing)
        self._seed = secrets.token_hex(16)
        self._loop = asyncio.get_running_loop()
        self._jobs: deque[Job | Appended] = deque()
        self._held: list[tuple[Millis, Job]] = []
        self._stale = True
        self._deadline: Millis | None = None
        self._alarm: tuple[Millis, asyncio.TimerHandle] | None = None
        self._idle: asyncio.Future[None] | None = None
        store.listen(code, self)
        services.spawn(self._work())

    @property
    def room(self) -> Room:
        return self._journal.room

    def submit(self, job: Job | Appended) -> None:
        self._jobs.append(job)
        self._rouse()

    def _take_back(self, job: Job, error: Exception | None) -> None:
        """Do a job again that failed on the shortcut. If it was stored, its receipt will tell."""
        if isinstance(error, StoreError):
            self._services.health.failed(self, error)
        elif error is None:
            self._services.metrics.conflicts.inc()
        else:
            self._report(error)
        self._stale = True
        self._jobs.appendleft(job)
        self._rouse()

    def _rouse(self) -> None:
        self.shortcut.close()
        if self._idle is not None and not self._idle.done():
            self._idle.set_result(None)

    def wake(self) -> None:
        """Time has passed: bring on the held commands that are due, then the room's chores."""
        if self._alarm is not None:
            self._alarm[1].cancel()
            self._alarm = None
        now = self._services.clock.now()
        self._jobs.extend(job for until, job in self._held if until <= now)
        self._held = [(until, job) for until, job in self._held if until > now]
        self.submit(Job(Wake()))

    def audit(self) -> None:
        """Wake the room, unless its own alarm is sure to see to everything."""
        if self._services.store.shared:
            self.missed()  # The news that would have woken it may have been lost.
        is_due = self._deadline is None or self._deadline <= self._services.clock.now()
        if self._stale or is_due or self._has_dead_links():
            self.wake()

    def heard(self, data: bytes) -> None:
        try:
            news = _news.decode(data)
        except DecodeError:
            self.missed()
            return
        if news.node == self._services.health.node:
            return
        if isinstance(news, Appended):
            self.submit(news)
        else:
            self.passing.take_in(news)

    def missed(self) -> None:
        self._stale = True
        self.passing.report(wants_reply=True)
        self.submit(Job(None))

    def note_sightings(self, viewers: list[Viewer]) -> None:
        """Whoever watches a deal can set no record on it. Racers are noted with the start."""
        race = self.room.race
        if race is not None:
            players = {each.player for each in viewers if each.viewpoint.seat not in race.runs}
            if players:
                self._services.spawn(self._store_sightings(list(players), race.config))

    async def _store_sightings(self, players: list[str], race: RaceConfig) -> None:
        for start in range(0, len(players), _SIGHTINGS_AT_ONCE):
            batch = players[start : start + _SIGHTINGS_AT_ONCE]
            await self._services.store.write([races.sighting(p, race.deal, race.id) for p in batch])

    async def _work(self) -> None:
        try:
            while self._jobs or self.audience or self._held:
                if not self._jobs:
                    self._set_alarm()
                    self._idle = self._loop.create_future()
                    if not self._stale:
                        self.shortcut.open(self._take_back)
                    await self._idle
                    await self.shortcut.clear()
                    continue
                job = self._jobs.popleft()
                if isinstance(job, Appended):
                    job = self._follow(job)
                await self._see_through(job)
                if self._jobs:
                    await asyncio.sleep(0)  # A long queue here must not hold up other rooms.
        finally:
            self.shortcut.close()
            self._on_unload(self.code)
            self._services.store.listen(self.code, None)
            self._services.health.succeeded(self)
            self.audience.close()
            self.passing.close()
            if self._alarm is not None:
                self._alarm[1].cancel()

    def _follow(self, news: Appended) -> Job:
        try:
            self._stale = self._stale or not self._journal.follow(news)
        except Exception:
            self._stale = True  # Reading the log will succeed, or report what is wrong.
        return Job(None)

    async def _see_through(self, job: Job) -> None:
        """Finish a job one way or another. While the store is down, that means waiting."""
        health = self._services.health
        refusal = None
        while True:
            try:
                await self._carry_out(job)
            except TooEarly as early:
                self._held.append((early.until, job))
                health.succeeded(self)
                return
            except StoreError as error:
                # The write may have happened. The log will tell, and receipts stop a double.
                self._stale = True
                health.failed(self, error)
                await asyncio.sleep(_RETRY_AFTER)
                continue
            except Refused as refused:
                refusal = refused.with_traceback(None)  # Which would make a cycle with this frame.
            except Exception as error:
                refusal = self._contain(job, error)
            break
        if not health.ok:
            health.succeeded(self)
        try:
            if refusal is not None and job.settled:
                job.settled(refusal)
            if job.finished:
                job.finished()
        except Exception as error:
            self._contain(Job(None), error)

    async def _carry_out(self, job: Job) -> None:
        started = time.monotonic()
        input_, journal = job.input, self._journal
        checked = False
        while True:
            if self._stale:
                await self._catch_up(input_)
                checked = True
            if input_ is None:
                self._deadline = next_deadline(journal.room)
                break
            if not isinstance(input_, Act):
                await self._confirm_deaths()
            try:
                self._check_size(input_)
                decision = decide(journal.room, input_, self._moment())
            except Refused:
                if checked or not self._services.store.shared:
                    raise
                self._stale = True  # Refuse nobody on the strength of old news.
                continue
            if not decision.facts or await journal.commit(decision):
                self._deadline = decision.deadline
                if decision.ended_room is not None:
                    self._services.metrics.races.inc()
                break
            self._services.metrics.conflicts.inc()
            self._stale = True
        if job.settled:
            job.settled(None)
        self._show()
        if input_ is not None:
            self._services.metrics.command_seconds.observe(time.monotonic() - started)

    async def _catch_up(self, input_: Input | None) -> None:
        self._stale = False
        try:
            await self._journal.catch_up()
        except CorruptLogError:
            if not isinstance(input_, Shut):
                raise
            await self._journal.discard()
        self._deadline = next_deadline(self.room)
        self._show()

    async def _confirm_deaths(self) -> None:
        """A node missing from the last roll call may only be newer than it."""
        health = self._services.health
        if self._has_dead_links():
            await health.pulse()
        self.passing.recount(health.nodes)

    def _has_dead_links(self) -> bool:
        nodes = self._services.health.nodes or ()
        links = (seat.connection for seat in self.room.seats.values())
        return bool(nodes) and any(
            connection and connection.node not in nodes for connection in links
        )

    def _check_size(self, input_: Input) -> None:
        if self._journal.stored_bytes <= self._services.config.limits.max_room_bytes:
            return
        if (isinstance(input_, Act) and not isinstance(input_.command, _FREES_SPACE)) or (
            isinstance(input_, Arrive) and self.room.seat_of(input_.player) is None
        ):
            reason = "This room has used up its storage. End the race and start another."
            raise Refused("storage_limit", reason)

    def _moment(self) -> Context:
        services = self._services
        round_trips = self.audience.scene.round_trips
        return Context(services.clock.now(), self._seed, round_trips, services.health.nodes)

    def _show(self) -> None:
        room, scene = self._journal.room, self.audience.scene
        was = scene.room.race
        self.audience.show(scene if room is scene.room else self.passing.scene_for(room))
        if room.race is not None and (was is None or was.config.id != room.race.config.id):
            self.note_sightings(self.audience.everyone())
            for viewer in self.audience.seated:
                viewer.peer.measure()

    def _contain(self, job: Job, error: Exception) -> Refused:
        """A bug or a corrupt log stops here, in the room that has it."""
        self._report(error)
        if isinstance(job.input, Act | Arrive) and not isinstance(error, CorruptLogError):
            return Refused("internal", "The server failed at that. Please try again.")
        self._stale, self._deadline = True, None
        for viewer in self.audience.everyone():
            self.audience.eject(viewer, Ejected("broken", _DAMAGED))
        return Refused("room_broken", _DAMAGED)

    def _report(self, error: Exception) -> None:
        log.error("room %s failed", self.code[:5], exc_info=error)
        self._services.metrics.room_errors.inc()

    def _set_alarm(self) -> None:
        due = self._deadline
        for until, _ in self._held:
            due = until if due is None else min(due, until)
        if due is None or (self._alarm is not None and self._alarm[0] <= due):
            return
        if self._alarm is not None:
            self._alarm[1].cancel()
        delay = max(due - self._services.clock.now(), 1) / 1000
        self._alarm = (due, self._loop.call_later(delay, self.wake))
