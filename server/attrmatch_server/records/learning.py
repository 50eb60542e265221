"""Each player's place on the ladder, in drills and in their homework."""

from collections.abc import AsyncIterator, Sequence
from typing import Final

from msgspec import msgpack

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.records import validation
from attrmatch_shared.records.work import Work, furthest

from ..store.base import Drop, Put, Store
from . import device_lists
from .base import Merger, PlayerKind, PlayerLine, RaceSeats, add_missing, decode

LEARNING: Final = "learning/"  # + player. Map: the ladder, a drill or some homework -> Work

_works: Final = msgpack.Decoder(Work)


class LearningLine(PlayerLine, frozen=True, tag="learning"):
    work: dict[str, Work]


class Learning(PlayerKind[LearningLine]):
    prefix = LEARNING
    line = LearningLine
    plural = "records of lessons and homework"

    async def lines(self, store: Store, player: str) -> AsyncIterator[LearningLine]:
        yield LearningLine(player, await all_of(store, player))

    async def merge(self, merger: Merger) -> int:
        if rows := await all_of(merger.store, merger.source):
            kept = await all_of(merger.store, merger.target)
            best = {field: furthest(kept.get(field, work), work) for field, work in rows.items()}
            writes = [write(merger.target, *row) for row in best.items()]
            await merger.write([*writes, Drop(LEARNING + merger.source)])
        return 0

    async def stale(self, store: Store, player: str, cutoff: Millis) -> list[Drop]:
        """It goes when it is that old, and the player has nothing else."""
        is_old = all(work.touched_at < cutoff for work in (await all_of(store, player)).values())
        is_stale = is_old and not await device_lists.is_in_use(store, player)
        return [Drop(LEARNING + player)] if is_stale else []

    def validate(self, line: LearningLine, seats: RaceSeats) -> None:
        super().validate(line, seats)
        for work in line.work.values():
            validation.check_work(work)

    async def restore(self, store: Store, line: LearningLine) -> bool:
        return await add_missing(store, [write(line.player, *row) for row in line.work.items()])


async def all_of(store: Store, player: str) -> dict[str, Work]:
    rows = await store.fields(LEARNING + player)
    return {field: decode(_works, rows[field]) for field in sorted(rows)}


async def find(store: Store, places: Sequence[tuple[str, str]]) -> list[Work]:
    """For each player and field. What is not stored has not been begun."""
    found = await store.get([(LEARNING + player, field) for player, field in places])
    return [Work() if data is None else decode(_works, data) for data in found]


def write(player: str, field: str, work: Work) -> Put:
    return Put(LEARNING + player, field, msgpack.encode(work))
