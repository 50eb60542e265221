"""Each player's place on the ladder, in drills and in their homework."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Final

from msgspec import msgpack

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.records import validation
from attrmatch_shared.records.work import Work, furthest

from ..store.base import Drop, Put, Store
from . import device_lists
from .base import (
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    decode,
    validate_player,
)

LEARNING: Final = "learning/"  # + player. Map: the ladder, a drill or some homework -> Work

_works: Final = msgpack.Decoder(Work)


class LearningLine(Line, frozen=True, tag="learning"):
    player: str
    work: dict[str, Work]

    @property
    def label(self) -> str:
        return LEARNING + self.player


class Learning(ExportedKind[LearningLine]):
    keys = (LEARNING,)
    line = LearningLine
    plural = "records of lessons and homework"

    async def erase(self, erasure: Erasure) -> int:
        await erasure.write([Drop(LEARNING + erasure.player)])
        return 0

    async def merge(self, merger: Merger) -> int:
        if rows := await all_of(merger.store, merger.source):
            kept = await all_of(merger.store, merger.target)
            best = {field: furthest(kept.get(field, work), work) for field, work in rows.items()}
            writes = [write(merger.target, *row) for row in best.items()]
            await merger.write([*writes, Drop(LEARNING + merger.source)])
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        """Under a retention it goes when it is that old, and the player has nothing else."""
        if cutoff is None:
            return
        async for key in store.keys(LEARNING):
            player = key.removeprefix(LEARNING)
            with suppress(DamagedDataError, NewerDataError):
                rows = await all_of(store, player)
                is_old = all(work.touched_at < cutoff for work in rows.values())
                if is_old and not await device_lists.is_in_use(store, player):
                    await store.write([Drop(key)])
            await asyncio.sleep(0)

    async def export(self, export: Export) -> AsyncIterator[LearningLine]:
        async for key in export.store.keys(LEARNING):
            player = key.removeprefix(LEARNING)
            with export.reading(key):
                yield LearningLine(player, await all_of(export.store, player))

    def validate(self, line: LearningLine, seats: RaceSeats) -> None:
        validate_player(line.player or "missing")
        for work in line.work.values():
            validation.check_work(work)

    async def amended(self, line: LearningLine, since: Hindsight) -> LearningLine | None:
        heir = await since.heir(line.player)
        return LearningLine(heir, line.work) if heir else None

    async def restore(self, store: Store, line: LearningLine) -> bool:
        known = await store.fields(LEARNING + line.player)
        new = [write(line.player, *row) for row in line.work.items() if row[0] not in known]
        if new:
            await store.write(new)
        return bool(new)


async def all_of(store: Store, player: str) -> dict[str, Work]:
    rows = await store.fields(LEARNING + player)
    return {field: decode(_works, rows[field]) for field in sorted(rows)}


async def find(store: Store, places: Sequence[tuple[str, str]]) -> list[Work]:
    """For each player and field. What is not stored has not been begun."""
    found = await store.get([(LEARNING + player, field) for player, field in places])
    return [Work() if data is None else decode(_works, data) for data in found]


def write(player: str, field: str, work: Work) -> Put:
    return Put(LEARNING + player, field, msgpack.encode(work))
