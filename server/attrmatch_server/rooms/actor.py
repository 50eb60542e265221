"""A loaded room's actor: one task that takes the room's inputs one at a time.

For each input it asks `decide` what happens, appends that to the room's log, and only then has the
broadcaster send it. It runs for as long as the room has viewers on this node, or work to do.
"""

import asyncio
import logging
import secrets
import time
from collections import deque
from itertools import islice
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.decision import Decision, TooEarly
from attrmatch_shared.rooms.inputs import Act, Arrive, Context, Depart, Input, Wake
from attrmatch_shared.rooms.lobby.admission import need_admission
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room, same_lobby

from ..cluster.clock import Clock
from ..cluster.health import StoreHealth
from ..cluster.heartbeat import Heartbeat
from ..metrics import Metrics
from ..records.base import DamagedDataError, NewerDataError
from ..store.base import StoreError
from .broadcast import Broadcaster
from .bus import Appended, decode_message
from .log import RoomLog
from .presence import Presence
from .spectator_delay import SpectatorDelay
from .viewer import Viewer

logger = logging.getLogger(__name__)

_RETRY_AFTER: Final = 0.25
_CLAIMS_ALONG: Final = 16

Completion: TypeAlias = asyncio.Future[Refused | None]
"""Done when the actor is done with a job. It holds the refusal, if there was one."""


class Refresh(Struct, frozen=True):
    """Decide nothing, and only bring the room up to date."""


class Job(Struct):
    """A command is an `Act`, one kind of `Input`. `Appended` is another node's stored step."""

    input: Input | Refresh | Appended
    completion: Completion
    sender: Viewer | None = None

    def finish(self, refusal: Refused | None) -> None:
        if not self.completion.cancelled():
            self.completion.set_result(refusal)


def _claim_of(job: Job) -> Act | None:
    act = job.input
    return act if isinstance(act, Act) and isinstance(act.command, requests.Claim) else None


class RoomActor:
    def __init__(
        self,
        log: RoomLog,
        broadcaster: Broadcaster,
        presence: Presence,
        clock: Clock,
        heartbeat: Heartbeat,
        health: StoreHealth,
        metrics: Metrics,
    ) -> None:
        self._log = log
        self._broadcaster = broadcaster
        self._presence = presence
        self._delay = SpectatorDelay(clock, self._publish)
        self._clock = clock
        self._heartbeat = heartbeat
        self._health = health
        self._metrics = metrics
        self._seed = secrets.token_hex(16)
        self._loop = asyncio.get_running_loop()
        self._queue: deque[Job] = deque()
        self._held: list[tuple[Millis, Job]] = []  # Commands that came too early, and until when.
        self._deadline: Millis | None = None  # Of the room's next timer.
        self._timer: tuple[Millis, asyncio.TimerHandle] | None = None
        self._idle: asyncio.Future[None] | None = None

    @property
    def room(self) -> Room:
        return self._log.room

    # The path of a command, from top to bottom.

    def submit(
        self, input_: Input | Refresh | Appended, sender: Viewer | None = None
    ) -> Completion:
        """Queue an input. A sender is answered on its socket."""
        job = Job(input_, self._loop.create_future(), sender)
        self._queue.append(job)
        if self._idle is not None and not self._idle.done():
            self._idle.set_result(None)
        return job.completion

    async def run(self) -> None:
        self._log.subscribe(self)
        try:
            while self._queue or self._broadcaster or self._held:
                if self._queue:
                    await self._run_with_retry(self._queue.popleft())
                    if self._queue:
                        await asyncio.sleep(0)  # A long queue here must not hold up other rooms.
                else:
                    self._set_timer()
                    self._idle = self._loop.create_future()
                    await self._idle
        finally:
            self._log.subscribe(None)
            self._health.succeeded(self)
            self._broadcaster.close()
            self._presence.close()
            self._delay.close()
            if self._timer is not None:
                self._timer[1].cancel()

    async def _run_with_retry(self, job: Job) -> None:
        """Finish a job, refuse it or hold it. While the store is down, that means waiting."""
        while True:
            try:
                if isinstance(job.input, Refresh | Appended):
                    await self._catch_up(job.input)
                    self._broadcast(job)
                else:
                    await self._step(job, job.input)
            except StoreError as error:
                # The write may have happened. The log will show it, and its receipt stop a double.
                self._log.invalidate()
                self._health.failed(self, error)
                await asyncio.sleep(_RETRY_AFTER)
                continue
            except TooEarly as early:
                self._held.append((early.until, job))
            except Exception as error:
                self._refuse(job, error)
            else:
                job.finish(None)
            if not self._health.ok:
                self._health.succeeded(self)
            return

    async def _step(self, job: Job, input_: Input) -> None:
        """Decide, store, broadcast. If another node's append came first, decide again."""
        started = time.monotonic()
        while True:
            decision, along = self._take_claims_along(job, await self._decide(input_))
            if not decision.facts or await self._log.append(decision):
                break
            self._metrics.conflicts.inc()
        self._deadline = decision.deadline
        self._broadcast(job, *along)
        for _ in along:
            self._queue.popleft().finish(None)
        self._metrics.command_seconds.observe(time.monotonic() - started)
        if decision.ended_room is not None:
            self._metrics.races.inc()

    async def _decide(self, input_: Input) -> Decision:
        log, has_just_read = self._log, self._log.is_stale
        if log.is_stale:
            await self._catch_up(Refresh())
        if not isinstance(input_, Act) and self._has_seats_on_dead_nodes():
            await self._heartbeat.beat()  # A node that seems dead may only be new.
        round_trips, nodes = self._presence.round_trips, self._heartbeat.nodes
        context = Context(self._clock.now(), self._seed, round_trips, nodes, self._deadline)
        try:
            log.check_space(input_)
            return decide(log.room, input_, context)
        except Refused:
            if has_just_read or not log.has_other_nodes:
                raise
        # A refusal appends nothing, so no version check would show that the room has moved on.
        log.invalidate()
        return await self._decide(input_)

    def _take_claims_along(self, job: Job, decision: Decision) -> tuple[Decision, list[Job]]:
        """Claims queued behind a claim share its append, or a room would get one move per sync."""
        along: list[Job] = []
        for queued in islice(self._queue, _CLAIMS_ALONG) if _claim_of(job) else ():
            if not (claim := _claim_of(queued)) or not same_lobby(self._log.room, decision.room):
                break
            try:
                then = decide(
                    decision.room, claim, replace(decision.context, deadline=decision.deadline)
                )
            except Exception:  # It stays queued, and meets the same in a step of its own.
                break
            then.facts[:0] = decision.facts
            decision = then
            along.append(queued)
        return decision, along

    def _broadcast(self, *jobs: Job) -> None:
        """The jobs' results are stored, so their senders and the other viewers may hear of them."""
        for job in jobs:
            if job.sender is not None and isinstance(job.input, Act):
                self._broadcaster.owe_answer(job.sender, job.input.command)
            elif job.sender is not None:
                self._admit(job.sender, job)
        self._publish()

    def _publish(self) -> None:
        """Hand the broadcaster the room as it is now, and as it is shown under a delay."""
        before, room = self._broadcaster.snapshot.room.race, self._log.room
        snapshot = self._presence.snapshot(room, self._broadcaster.spectator_count)
        self._broadcaster.publish(self._delay.feeds(snapshot))
        if room.race is not None and (before is None or before.config.id != room.race.config.id):
            self._on_seeing_race(self._broadcaster.viewers())

    # The rest of what a session calls.

    async def attach(self, viewer: Viewer, arrival: Arrive | None) -> None:
        """Let a socket in: to a seat, or with no arrival as a spectator. Raises `Refused`."""
        if refusal := await self.submit(arrival or Refresh(), viewer):
            raise refusal

    def detach(self, viewer: Viewer) -> None:
        """Let a socket out. Its seat is kept, and marked away."""
        if not viewer.has_left:
            self._broadcaster.remove(viewer)
            self.submit(
                Refresh()
                if viewer.seat is None
                else Depart(viewer.seat, viewer.connection, viewer.heard_at)
            )

    def eject(self, viewer: Viewer, refusal: Refused) -> None:
        """Like `detach`, but the socket did not ask, and so is told why."""
        if not viewer.has_left:
            self.detach(viewer)
            self._broadcaster.eject(viewer, "removed", refusal)

    def relay(self, viewer: Viewer, message: requests.Pick | requests.React) -> None:
        """Show the others something that is not stored."""
        if self._presence.take(self._log.room, viewer.seat, message):
            self._publish()

    def follow(self, viewer: Viewer, message: requests.Follow) -> None:
        self._broadcaster.follow(viewer, message)

    def measured(self, viewer: Viewer, round_trip: Millis) -> None:
        viewer.heard_at = self._clock.now()
        if viewer.seat is not None and self._presence.measured(viewer.seat, round_trip):
            self._publish()

    # Catching up, letting in, and failing.

    async def _catch_up(self, reason: Refresh | Appended) -> None:
        """Take in what other processes have appended."""
        if isinstance(reason, Appended):
            self._log.apply_remote(reason)
        if self._log.is_stale:
            await self._log.read()
        self._deadline = next_deadline(self._log.room)
        self._publish()

    def _admit(self, viewer: Viewer, job: Job) -> None:
        room = self._log.room
        if room.phase != "open":
            raise Refusal.UNKNOWN_ROOM()
        if isinstance(job.input, Arrive):
            tapped = room.tapped_by(viewer.device)
            viewer.seat = tapped or room.id_of(job.input.player, viewer.connection.tab)
        else:
            need_admission(room, viewer.player, viewer.invitation)
        self._publish()
        self._broadcaster.add(viewer)
        self._on_seeing_race([viewer])

    def _on_seeing_race(self, viewers: list[Viewer]) -> None:
        """Racers need a fresh round trip for lag credit. The others have now seen the deal."""
        for viewer in viewers:
            if viewer.seat is not None:
                viewer.peer.measure()
        room = self._log.room
        for race in filter(None, (*self._delay.earlier_races(), room.race)):
            self._log.mark_seen(race, ((viewer.player_in(room), viewer.seat) for viewer in viewers))

    def _refuse(self, job: Job, error: Exception) -> None:
        if isinstance(error, Refused):
            refusal = error.with_traceback(None)  # The traceback would make a reference cycle.
            breaks_room = isinstance(error, NewerDataError)
        else:  # A bug or a damaged log stops here, in the room that has it.
            logger.error("room %s failed", self._log.room.id[:5], exc_info=error)
            self._metrics.room_errors.inc()
            is_request = isinstance(job.input, Act | Arrive)
            breaks_room = isinstance(error, DamagedDataError) or not is_request
            refusal = Refusal.ROOM_BROKEN() if breaks_room else Refusal.INTERNAL_TRY_AGAIN()
        if job.sender is not None and isinstance(job.input, Act):
            self._broadcaster.refuse(job.sender, job.input.command.seq, refusal)
        if breaks_room:
            self._log.invalidate()
            self._deadline = None
            for viewer in self._broadcaster.viewers():
                self.detach(viewer)
                self._broadcaster.evict(viewer, refusal)
        job.finish(refusal)

    # Timers.

    def wake(self) -> None:
        """Time has passed: queue the held commands that are due, then the room's own timers."""
        if self._timer is not None:
            self._timer[1].cancel()
            self._timer = None
        now = self._clock.now()
        self._queue.extend(job for until, job in self._held if until <= now)
        self._held = [(until, job) for until, job in self._held if until > now]
        self._presence.forget_dead_nodes(self._heartbeat.nodes)
        self.submit(Wake())

    def sweep(self) -> None:
        """Run the room's timers if it is stale, overdue or has seats on a dead node."""
        if self._log.has_other_nodes:
            self.on_gap()  # The bus may have lost a message.
        is_due = self._deadline is None or self._deadline <= self._clock.now()
        if self._log.is_stale or is_due or self._has_seats_on_dead_nodes():
            self.wake()

    def _set_timer(self) -> None:
        due = self._deadline
        for until, _ in self._held:
            due = until if due is None else min(due, until)
        # A timer that is too early is left: waking for nothing is cheaper than moving it often.
        if due is None or (self._timer is not None and self._timer[0] <= due):
            return
        if self._timer is not None:
            self._timer[1].cancel()
        self._timer = (due, self._clock.call_at(due, self.wake))

    def _has_seats_on_dead_nodes(self) -> bool:
        nodes = self._heartbeat.nodes
        held = (seat.connection for seat in self._log.room.seats.values())
        return nodes is not None and any(each and each.node not in nodes for each in held)

    # What the store calls, with word from other processes.

    def on_message(self, data: bytes) -> None:
        message = decode_message(data)
        if message is None:
            self.on_gap()
        elif message.node == self._heartbeat.node:
            return
        elif isinstance(message, Appended):
            self.submit(message)
        elif self._presence.receive(message):
            self._publish()

    def on_gap(self) -> None:
        self._log.invalidate()
        self._presence.report(wants_reply=True)
        self.submit(Refresh())
