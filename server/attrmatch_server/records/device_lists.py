"""Stored device lists: which player each linked device is, and whose each secret.

One change can span two keyrings, and none may be lost to another node's. So all are steps of one
log, as a room's are. It holds nothing but its version, and each step tells the nodes which devices
to look up again.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from typing import Final, TypeVar

from msgspec import field, msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.timing import HOUR, SECOND, Millis
from attrmatch_shared.records.devices import MAX_DEVICES, MAX_MERGING, MAX_SECRETS, DeviceList
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.lobby.names import fit_to_show

from ..store.base import Change, Drop, Put, Rank, Store, Unrank, Write
from .base import (
    BATCH,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    decode,
    undo,
    validate_player,
)
from .races import RUNS_OF
from .rooms import ROOMS_OF
from .seen import SEEN

LOG: Final = "keyrings"
DEVICE_LIST: Final = "keyring/"  # + player. Map: VALUE -> DeviceList
VALUE: Final = "value"
OWNERS: Final = "owners"  # Map: device -> player as ASCII, or nothing if it was signed out
SECRETS: Final = "secrets"  # Map: hash -> player as ASCII
MERGES: Final = "merges"  # Ranked list: players with a merge under way, by when to go on with it

NOTE_USE_EVERY: Final = HOUR
_RESUME_AFTER: Final = 10 * SECOND
_T = TypeVar("_T")
_lists: Final = msgpack.Decoder(DeviceList)


class DeviceListLine(Line, frozen=True, tag="keyring"):
    devices: DeviceList = field(name="keyring")

    @property
    def label(self) -> str:
        return DEVICE_LIST + self.devices.player


class DeviceLists(ExportedKind[DeviceListLine]):
    keys = (DEVICE_LIST, OWNERS, SECRETS, MERGES)
    line = DeviceListLine
    plural = "lists of devices"

    async def erase(self, erasure: Erasure) -> int:
        """Each device is then a new player under its own id, and shares nothing with the rest."""
        store, player = erasure.store, erasure.player

        async def edit(draft: Draft) -> None:
            try:
                draft.replace(await find(store, player), None)
            except DamagedDataError:
                await draft.sweep_up(player)

        await change(store, edit)
        return 0

    async def merge(self, merger: Merger) -> int:
        return 0  # Two keyrings become one in the step that begins their merge.

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        """Under a retention, a device list goes once it is unused and nothing is left to guard."""
        if cutoff is None:
            return
        log_version, found = await version(store), False
        async for key in store.keys(DEVICE_LIST):
            found = True
            with suppress(DamagedDataError, NewerDataError):
                await _drop_if_unused(store, key.removeprefix(DEVICE_LIST), cutoff - NOTE_USE_EVERY)
            await asyncio.sleep(0)
        if log_version and not found:
            await store.append(Change(LOG, log_version, "close", b""))

    async def export(self, export: Export) -> AsyncIterator[DeviceListLine]:
        async for key in export.store.keys(DEVICE_LIST):
            with export.reading(key):
                if linked := await find(export.store, key.removeprefix(DEVICE_LIST)):
                    yield DeviceListLine(linked)

    def validate(self, line: DeviceListLine, seats: RaceSeats) -> None:
        linked = line.devices
        ids = [*linked.devices, *linked.signed_out]
        for id_ in (*ids, *(hash_ for each in linked.secrets for hash_ in each.hashes)):
            validate_player(id_ or "missing")
        if len(set(ids)) < len(ids):
            raise ValueError("a device is listed twice")
        if linked.player in linked.merging or {linked.player, *linked.merging} - set(ids):
            raise ValueError("a player's first device is not listed")
        too_many = len(linked.devices) > MAX_DEVICES or len(linked.merging) > MAX_MERGING
        if too_many or len(linked.secrets) > 2 * MAX_SECRETS:
            raise ValueError("it has too many devices, merges or secrets")
        times = [*linked.merging.values(), *(each.made_at for each in linked.secrets)]
        times += [at for each in linked.devices.values() for at in (each.linked_at, each.used_at)]
        if not all(0 <= time < 2**48 for time in times):
            raise ValueError("a time is out of range")

    async def restore(self, store: Store, line: DeviceListLine) -> bool:
        old = line.devices
        devices = {id_: replace(d, label=fit_to_show(d.label)) for id_, d in old.devices.items()}

        async def edit(draft: Draft) -> bool:
            # A device that has been linked or signed out since must stay so.
            rows = await store.get([(OWNERS, id_) for id_ in (*devices, *old.signed_out)])
            if any(row is not None for row in rows):
                return False
            draft.replace(None, replace(old, devices=devices))
            return True

        return await change(store, edit)


class Draft:
    """The writes of one step."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.writes: list[Write] = []

    def replace(self, old: DeviceList | None, new: DeviceList | None) -> None:
        before, after = ({*_rows(each)} if each else set() for each in (old, new))
        self.writes += [*undo(before - after), *(after - before)]

    async def sweep_up(self, player: str) -> None:
        """Drop a device list that cannot be read, with the rows that lead to it."""
        self.writes += [Drop(DEVICE_LIST + player), Drop(OWNERS, player), Unrank(MERGES, player)]
        for key in (OWNERS, SECRETS):
            rows = (await self._store.fields(key)).items()
            self.writes += [Drop(key, id_) for id_, owner in rows if owner == player.encode()]


async def change(store: Store, edit: Callable[[Draft], Awaitable[_T]]) -> _T:
    """Store what `edit` drafts, in one step. It is run again if another change came first."""
    while True:
        log_version, draft = await version(store), Draft(store)
        try:
            result = await edit(draft)
        except Refused:
            if await version(store) == log_version:
                raise
            continue
        if not draft.writes:
            return result
        rows = (write for write in draft.writes if isinstance(write, Put | Drop))
        devices = " ".join({row.field for row in rows if row.key == OWNERS and row.field})
        step = Change(LOG, log_version, "checkpoint", b"", draft.writes, devices.encode())
        if await store.append(step):
            return result


def devices_in(message: bytes) -> list[str]:
    """Those whose player a step changed."""
    return message.decode().split()


async def version(store: Store) -> int:
    log = await store.read(LOG, 0)
    return log.version if log else 0


async def find(store: Store, player: str) -> DeviceList | None:
    (data,) = await store.get([(DEVICE_LIST + player, VALUE)])
    return None if data is None else decode(_lists, data)


async def exists(store: Store, player: str) -> bool:
    return await store.get([(DEVICE_LIST + player, VALUE)]) != [None]


async def owners(store: Store, devices: Sequence[str]) -> list[str | None]:
    """The player that each device is: None if it is on no device list, and empty if signed out."""
    rows = await store.get([(OWNERS, device) for device in devices])
    return [None if row is None else row.decode() for row in rows]


async def holder_of(store: Store, hash_: str) -> DeviceList | None:
    (player,) = await store.get([(SECRETS, hash_)])
    return None if player is None else await find(store, player.decode())


async def lease_merges(store: Store, now: Millis) -> list[str]:
    """Players whose merge is due to be gone over. No other node gets the same ones."""
    return await store.lease(MERGES, now, now + 3 * _RESUME_AFTER, BATCH)


async def end_merge(store: Store, player: str, source: str) -> None:
    async def edit(draft: Draft) -> None:
        if linked := await find(store, player):
            others = {id_: since for id_, since in linked.merging.items() if id_ != source}
            draft.replace(linked, replace(linked, merging=others))

    await change(store, edit)


def _rows(linked: DeviceList) -> Iterator[Put | Rank]:
    player = linked.player
    yield Put(DEVICE_LIST + player, VALUE, msgpack.encode(linked))
    yield from (Put(OWNERS, device, player.encode()) for device in linked.devices)
    yield from (Put(OWNERS, device, b"") for device in linked.signed_out)
    for secret in linked.secrets:
        yield from (Put(SECRETS, hash_, player.encode()) for hash_ in secret.hashes)
    if linked.merging:
        yield Rank(MERGES, player, min(linked.merging.values()) + _RESUME_AFTER)


async def has_played(store: Store, player: str) -> bool:
    return any([await store.fields(key + player) for key in (RUNS_OF, ROOMS_OF, SEEN)])


async def _drop_if_unused(store: Store, player: str, cutoff: Millis) -> None:
    async def edit(draft: Draft) -> None:
        linked = await find(store, player)
        if linked is None or linked.merging:
            return
        if any(device.used_at >= cutoff for device in linked.devices.values()):
            return
        if not await has_played(store, player):
            draft.replace(linked, None)

    await change(store, edit)
