"""Stored device lists: which player each linked device is, and whose each secret.

One change can span two keyrings, and none may be lost to another node's. So all are steps of one
log, as a room's are. It holds nothing but its version, and each step tells the nodes which devices
to look up again.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from typing import Final, NamedTuple, TypeVar

from msgspec import field, msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.timing import HOUR, SECOND, Millis
from attrmatch_shared.records.devices import MAX_DEVICES, MAX_MERGING, MAX_SECRETS, DeviceList
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.lobby.names import fit_to_show

from ..store.base import Change, Drop, Put, Rank, Store, Unrank, Write
from . import tombstones
from .base import (
    BATCH,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    NewerDataError,
    OvertakenError,
    RaceSeats,
    decode,
    has_fields,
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
# This is an erasure's, and is read together with a device's owner.
ERASING: Final = "erasing"  # Map: device -> when its erasure began, and all of its ids, as ASCII

NOTE_USE_EVERY: Final = HOUR
RESUME_AFTER: Final = 10 * SECOND  # A merge or erasure that wrote nothing for this long has died.
_T = TypeVar("_T")
_lists: Final = msgpack.Decoder(DeviceList)


class Standing(NamedTuple):
    owner: str | None  # As `owners` gives it.
    is_erasing: bool
    erased_at: Millis  # When its player was last erased, or 0.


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
        return 0  # It goes in the step that begins the erasure.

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

    async def amended(self, line: DeviceListLine, since: Hindsight) -> DeviceListLine | None:
        player = line.devices.player
        is_stale = await since.has_ended("devices", player) or await since.heir(player) != player
        return None if is_stale else line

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

    @property
    def devices(self) -> set[str]:
        """Those whose standing it changes."""
        rows = (write for write in self.writes if isinstance(write, Put | Drop))
        return {row.field for row in rows if row.key in (OWNERS, ERASING) and row.field}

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
        devices = " ".join(draft.devices).encode()
        step = Change(LOG, log_version, "checkpoint", b"", draft.writes, devices)
        if await store.append(step):
            return result


def devices_in(message: bytes) -> list[str]:
    """Those whose standing a step changed."""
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


async def standings(store: Store, devices: Sequence[str]) -> list[Standing]:
    # In this order, so that an erasure which ends meanwhile shows in one row or the other.
    places = (((OWNERS, id_), (ERASING, id_), tombstones.place("player", id_)) for id_ in devices)
    rows = await store.get([place for three in places for place in three])
    return [
        Standing(None if owner is None else owner.decode(), bool(intent), tombstones.time_in(at))
        for owner, intent, at in zip(rows[::3], rows[1::3], rows[2::3], strict=True)
    ]


async def holder_of(store: Store, hash_: str) -> DeviceList | None:
    (player,) = await store.get([(SECRETS, hash_)])
    return None if player is None else await find(store, player.decode())


async def lease_merges(store: Store, now: Millis) -> list[str]:
    """Players whose merge is due to be gone over. No other node gets the same ones."""
    return await store.lease(MERGES, now, now + 3 * RESUME_AFTER, BATCH)


async def go_on_merging(
    store: Store, player: str, source: str, now: Callable[[], Millis], writes: Sequence[Write]
) -> None:
    """As a step of the log, so that nothing is moved to a player once their erasure has begun."""

    async def edit(draft: Draft) -> None:
        linked = await find(store, player)
        if linked is None or source not in linked.merging:
            raise OvertakenError
        if writes:
            draft.writes += [*writes, Rank(MERGES, player, now() + RESUME_AFTER)]

    await change(store, edit)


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
        yield Rank(MERGES, player, min(linked.merging.values()) + RESUME_AFTER)


async def is_in_use(store: Store, player: str) -> bool:
    return await exists(store, player) or await has_played(store, player)


async def has_played(store: Store, player: str) -> bool:
    return any([await has_fields(store, key + player) for key in (RUNS_OF, ROOMS_OF, SEEN)])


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
