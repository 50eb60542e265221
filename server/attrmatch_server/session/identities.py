"""Which player each socket is. A link, a sign-out or an erasure on any node can change that.

Every query and entry looks it up afresh. A socket that only sits in a room asks nothing, so each
node also follows the keyrings' log, and looks up the devices that a step names.
"""

import asyncio
from typing import Final, Protocol

from ..cluster.clock import Clock
from ..records import catalog, device_lists, linking
from ..records.base import SubmitToRoom
from ..records.device_lists import Standing
from ..store.base import Store, StoreError

_AT_ONCE: Final = 200
_RETRY_AFTER: Final = 0.25


class Holder(Protocol):
    """A socket that has said hello."""

    device: str

    def become(self, standing: Standing) -> None: ...


class Identities:
    def __init__(self, store: Store, clock: Clock, submit: SubmitToRoom) -> None:
        self._store = store
        self._clock = clock
        self._submit = submit
        self._holders: set[Holder] = set()
        self._changed: set[str] = set()
        self._newcomers: set[Holder] = set()
        self._has_gap = False
        self._version = 0  # Of the log, when every socket was last looked up.
        self._has_work = asyncio.Event()

    def add(self, holder: Holder) -> None:
        self._holders.add(holder)

    def look_up_soon(self, holder: Holder) -> None:
        self._newcomers.add(holder)
        self._has_work.set()

    def discard(self, holder: Holder) -> None:
        self._holders.discard(holder)

    async def look_up(self, holder: Holder, *, is_first: bool) -> None:
        (standing,) = await self._tell([holder])
        while standing.is_erasing:  # It would take with it whatever the device stored next.
            await catalog.finish_erasing(self._store, holder.device, self._submit, self._clock.now)
            (standing,) = await self._tell([holder])
        if standing.owner and is_first:
            await linking.note_use(self._store, holder.device, standing.owner, self._clock.now())

    async def run(self) -> None:
        self._store.subscribe(device_lists.LOG, self)
        try:
            while await self._has_work.wait():
                self._has_work.clear()
                try:
                    await self._catch_up()
                except StoreError:
                    self._version = -1
                    self.on_gap()
                    await asyncio.sleep(_RETRY_AFTER)
        finally:
            self._store.subscribe(device_lists.LOG, None)

    async def _catch_up(self) -> None:
        changed, self._changed = self._changed, set()
        newcomers, self._newcomers = self._newcomers, set()
        has_gap, self._has_gap = self._has_gap, False
        if has_gap and (version := await device_lists.version(self._store)) != self._version:
            self._version, holders = version, list(self._holders)
        else:
            named = (each for each in self._holders if each.device in changed) if changed else ()
            holders = list(newcomers.union(named))
        for start in range(0, len(holders), _AT_ONCE):
            await self._tell(holders[start : start + _AT_ONCE])
            await asyncio.sleep(0)

    async def _tell(self, holders: list[Holder]) -> list[Standing]:
        standings = await device_lists.standings(self._store, [each.device for each in holders])
        for holder, standing in zip(holders, standings, strict=True):
            holder.become(standing)
        return standings

    # What the store calls.

    def on_message(self, data: bytes) -> None:
        if devices := device_lists.devices_in(data):
            self._changed.update(devices)
            self._has_work.set()

    def on_gap(self) -> None:
        self._has_gap = True
        self._has_work.set()
