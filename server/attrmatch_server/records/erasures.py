"""Erasures under way. The intent is stored before anything is deleted, so any node can finish it.

Beginning and ending one are steps of the device lists' log, and so is each write between them.
"""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Final

from attrmatch_shared.engine.timing import MINUTE, Millis

from ..store.base import Put, Rank, Store, Unrank, Write
from . import device_lists, tombstones
from .base import (
    BATCH,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    OvertakenError,
    RaceSeats,
    undo,
    validate_player,
)
from .device_lists import ERASING, RESUME_AFTER, Draft

ERASURES: Final = "erasures"  # Ranked list: players being erased, by when to go on with it
SCRUB: Final = "scrub"  # Ranked list: one member, by when to scrub the store's files once more

_SCRUB_AGAIN_AFTER: Final = 15 * MINUTE  # By then the node that erased has done it, or has died.


class Intent(Line, frozen=True, tag="erasure"):
    since: Millis
    ids: tuple[str, ...]  # Of every device, with the player's last: a merge moves records to that.

    @property
    def player(self) -> str:
        return self.ids[-1]

    @property
    def label(self) -> str:
        return f"The erasure of {' '.join(self.ids[-1:])}"


class Erasures(ExportedKind[Intent]):
    keys = (ERASING, ERASURES, SCRUB)
    line = Intent
    plural = "erasures under way"
    restored_late = True  # Or a server could finish it before its records were there.

    async def erase(self, erasure: Erasure) -> int:
        return 0

    async def merge(self, merger: Merger) -> int:
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        if await store.count(SCRUB, below=now):
            await store.scrub()
            await store.write([Unrank(SCRUB, SCRUB)])

    async def export(self, export: Export) -> AsyncIterator[Intent]:
        for player, _ in await export.store.page(ERASURES, 0, 2**31):
            if intent := await find(export.store, player):
                yield intent

    def validate(self, line: Intent, seats: RaceSeats) -> None:
        for id_ in line.ids or ("",):
            validate_player(id_ or "missing")
        if not 0 <= line.since < 2**48:
            raise ValueError("a time is out of range")

    async def amended(self, line: Intent, since: Hindsight) -> Intent | None:
        """One that has been finished must not take what its player has done since."""
        return line if await since.heir(line.player) == line.player else None

    async def restore(self, store: Store, line: Intent) -> bool:
        async def edit(draft: Draft) -> None:
            draft.replace(await device_lists.find(store, line.player), None)
            draft.writes += _rows(line)

        await device_lists.change(store, edit)
        return True


async def begin(store: Store, device: str, now: Millis) -> Intent:
    """Part the player's devices, which ends their links and any merge, and store the intent."""

    async def edit(draft: Draft) -> Intent:
        if intent := await find(store, device):
            return intent
        (owner,) = await device_lists.owners(store, [device])
        player = owner or device
        try:
            draft.replace(await device_lists.find(store, player), None)
        except DamagedDataError:
            await draft.sweep_up(player)
        intent = Intent(now, (*sorted(draft.devices - {player}), player))
        draft.writes += _rows(intent)
        return intent

    return await device_lists.change(store, edit)


async def go_on(store: Store, intent: Intent, writes: Sequence[Write], now: Millis) -> None:
    """Once another node has finished it, what is stored under these ids is a new player's."""

    async def edit(draft: Draft) -> None:
        if await find(store, intent.player) != intent:
            raise OvertakenError
        if writes:
            draft.writes += [Rank(ERASURES, intent.player, now + RESUME_AFTER), *writes]

    await device_lists.change(store, edit)


async def end(store: Store, intent: Intent, now: Millis) -> None:
    writes = [*undo(_rows(intent)), Rank(SCRUB, SCRUB, now + _SCRUB_AGAIN_AFTER)]
    for id_ in intent.ids:
        writes += tombstones.writes("player", id_, now)
    await go_on(store, intent, writes, now)


async def find(store: Store, device: str) -> Intent | None:
    (data,) = await store.get([(ERASING, device)])
    if data is None:
        return None
    since, *ids = data.decode().split()
    return Intent(int(since), tuple(ids))


async def lease(store: Store, now: Millis) -> list[str]:
    """Players whose erasure was cut off. No other node gets the same ones."""
    return await store.lease(ERASURES, now, now + 3 * RESUME_AFTER, BATCH)


def _rows(intent: Intent) -> Iterator[Write]:
    data = " ".join([str(intent.since), *intent.ids]).encode()
    yield from (Put(ERASING, id_, data) for id_ in intent.ids)
    yield Rank(ERASURES, intent.player, intent.since + RESUME_AFTER)
