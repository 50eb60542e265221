"""The periodic jobs that all nodes share: timers of unloaded rooms, expiry, merges and erasures.

A loaded room sets its own timer. An empty one leaves its next deadline in an index, from which
every node takes what is due.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE, SECOND, Millis

from ..cluster.clock import Clock
from ..records import catalog, device_lists, erasures, listings, pupils, rooms
from ..records.base import NewerDataError, SubmitToRoom
from ..store.base import Store, StoreError
from .registry import RoomRegistry

log = logging.getLogger(__name__)

_SWEEP_EVERY: Final = 0.5
_FINISH_EVERY: Final = 2 * SECOND
_BATCH: Final = 20
_BETWEEN_BATCHES: Final = 0.02
_BETWEEN_ROOMS: Final = 0.002  # So that no move waits behind a whole batch.


async def keep_sweeping(store: Store, clock: Clock, registry: RoomRegistry) -> None:
    while True:
        due: list[str] = []
        try:
            due = await rooms.lease_due(store, clock.now(), _BATCH)
            for id_ in due:
                registry.actor(id_).sweep()
                await asyncio.sleep(_BETWEEN_ROOMS)
        except StoreError:
            pass  # The heartbeat logs outages.
        except Exception:
            log.exception("a sweep failed")
        await asyncio.sleep(_BETWEEN_BATCHES if len(due) == _BATCH else _SWEEP_EVERY)


async def keep_expiring(store: Store, clock: Clock, retention_days: int | None) -> None:
    while True:
        wait, now = MINUTE, clock.now()
        try:
            await catalog.expire(store, now, retention_days and now - retention_days * DAY)
            wait = HOUR
        except StoreError:
            pass
        except Exception:
            log.exception("expiring old records failed")
        await clock.sleep_until(now + wait)


async def keep_merging(store: Store, clock: Clock, registry: RoomRegistry) -> None:
    """Finish the merges of linked players, also those that an outage or a restart cut short."""
    await _keep_finishing(store, clock, registry, device_lists.lease_merges, catalog.merge)


async def keep_erasing(store: Store, clock: Clock, registry: RoomRegistry) -> None:
    await _keep_finishing(store, clock, registry, erasures.lease, catalog.finish_erasing)


async def keep_erasing_leavers(store: Store, clock: Clock, registry: RoomRegistry) -> None:
    await _keep_finishing(store, clock, registry, pupils.lease_leavers, catalog.erase_leaver)


async def _keep_finishing(
    store: Store,
    clock: Clock,
    registry: RoomRegistry,
    lease: Callable[[Store, Millis], Awaitable[list[str]]],
    finish: Callable[[Store, str, SubmitToRoom, Callable[[], Millis]], Awaitable[None]],
) -> None:
    while True:
        now = clock.now()
        with suppress(StoreError):
            for player in await lease(store, now):
                try:
                    await finish(store, player, registry.submit, clock.now)
                except (StoreError, NewerDataError):
                    pass  # It falls due again, perhaps to a newer node.
                except Exception:
                    log.exception("finishing a merge or an erasure failed")
        await clock.sleep_until(now + _FINISH_EVERY)


async def sweep_after_node_loss(store: Store, registry: RoomRegistry) -> None:
    """Mark a dead node's people away at once wherever someone could see them."""
    for id_ in {*registry, *await listings.codes(store)}:
        registry.actor(id_).wake()
        await asyncio.sleep(0)
