"""One server process: the rooms that it has loaded, and the chores that it shares with others."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from attrmatch_shared.engine.timing import DAY
from attrmatch_shared.protocol import events
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.rooms.inputs import Forget, Input
from attrmatch_shared.rooms.state import Room

from ..config import Config
from ..peer import Peer, frame
from ..records import keys, players, races
from ..records.journal import AUDIT_EVERY
from ..store.base import Store, StoreError, Unrank
from .clock import Clock
from .job import Job
from .room import LiveRoom
from .services import Services

log = logging.getLogger(__name__)

_SWEEP_EVERY: Final = 0.5
_TIDY_EVERY: Final = 60.0
_BATCH: Final = 20
_BETWEEN_BATCHES: Final = 0.02
_BETWEEN_ROOMS: Final = 0.002  # So that no move waits behind a whole batch.
_EXPIRY_REMEMBERED: Final = 7 * DAY
_DRAIN: Final = 3.0


class Node:
    def __init__(self, store: Store, config: Config, clock: Clock | None = None) -> None:
        self.services = services = Services(store, config, clock or Clock())
        self.rooms: dict[str, LiveRoom] = {}
        self.peers: set[Peer] = set()
        self.matchmaking = asyncio.Lock()
        self._chores: list[asyncio.Task[None]] = []
        services.health.on_change = self._announce_health
        services.health.on_roll_call = lambda: services.spawn(self._audit())
        services.metrics.rooms.set_function(lambda: len(self.rooms))
        services.metrics.store_up.set_function(lambda: services.health.ok)

    async def start(self) -> None:
        health = self.services.health
        await health.pulse()
        chores = (
            health.keep_pulsing(),
            _repeat(self.sweep, _SWEEP_EVERY),
            _repeat(self.tidy, _TIDY_EVERY),
        )
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def stop(self) -> None:
        """Let the rooms store what they have in hand, then end everything."""
        for chore in self._chores:
            chore.cancel()
        tasks = self.services.tasks
        if tasks:
            await asyncio.wait(tasks, timeout=_DRAIN)
        if not self.services.health.ok:  # Rooms that give up waiting are no sign of recovery.
            self.services.health.failed(self, StoreError())
        while running := [task for task in (*self._chores, *tasks) if not task.done()]:
            for task in running:
                task.cancel()
            await asyncio.wait(running, timeout=0.1)

    def room(self, code: str) -> LiveRoom:
        """The live room, loaded if need be. It unloads again unless given a job at once."""
        if code not in self.rooms:
            self.rooms[code] = LiveRoom(self.services, code, self.rooms.__delitem__)
        return self.rooms[code]

    async def bring(self, code: str, input_: Input | None) -> Room:
        """Bring an input to a room from outside it. Returns the room as that leaves it."""
        live = self.room(code)
        result: asyncio.Future[Room] = asyncio.get_running_loop().create_future()

        def settled(refusal: Refused | None) -> None:
            if result.done():
                return
            if refusal is None:
                result.set_result(live.room)
            else:
                result.set_exception(refusal)

        live.submit(Job(input_, settled))
        return await result

    async def erase(self, player: str) -> int:
        """Erase a player from live rooms and finished races. Returns from how many in all."""
        store = self.services.store
        codes = await store.fields(keys.ROOMS_OF + player)
        for code in codes:
            # A damaged room shows no names, and is the operator's to close.
            with suppress(Refused):
                await self.bring(code, Forget(player))
        return len(codes) + await players.erase_records(store, player)

    async def sweep(self) -> bool:
        """Wake some rooms that are due, loaded or not. Returns whether more may be waiting."""
        now = self.services.clock.now()
        due = await self.services.store.lease(keys.DEADLINES, now, now + AUDIT_EVERY, _BATCH)
        for code in due:
            self.room(code).audit()
            await asyncio.sleep(_BETWEEN_ROOMS)
        return len(due) == _BATCH

    async def tidy(self) -> bool:
        """Delete some of what has been kept long enough. Returns whether more may be waiting."""
        services = self.services
        store, now, days = services.store, services.clock.now(), services.config.retention_days
        expired = await store.page(keys.EXPIRED, 0, _BATCH)
        stale = [
            Unrank(keys.EXPIRED, code) for code, at in expired if at < now - _EXPIRY_REMEMBERED
        ]
        if stale:
            await store.write(stale)
        deleted = 0 if days is None else await races.delete_older(store, now - days * DAY, _BATCH)
        return _BATCH in (len(stale), deleted)

    async def _audit(self) -> None:
        """A node may have died. Mark its people away here, and unlist the rooms it left empty."""
        listed = await self.services.store.fields(keys.PUBLIC)
        for code in {*self.rooms, *listed}:
            self.room(code).wake()
            await asyncio.sleep(0)

    def _announce_health(self) -> None:
        news = frame(events.Health(self.services.health.ok))
        for peer in list(self.peers):
            peer.send(news)


async def _repeat(chore: Callable[[], Awaitable[bool]], every: float) -> None:
    """Do a chore for as long as the node runs, whatever goes wrong in one round of it."""
    while True:
        more = False
        try:
            more = await chore()
        except StoreError:
            pass  # Health reports those.
        except Exception:
            log.exception("a chore failed")
        await asyncio.sleep(_BETWEEN_BATCHES if more else every)
