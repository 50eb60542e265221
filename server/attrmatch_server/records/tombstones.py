"""What was ended on purpose, and when, so that importing an older backup does not undo it.

A tombstone is a digest and a time. It names nobody, and answers only whoever has the id already.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterator
from typing import Final

from attrmatch_shared.engine.timing import DAY, Millis

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from .base import (
    BETWEEN_BATCHES,
    Ended,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    RaceSeats,
    validate_player,
)

TOMBSTONES: Final = "tombstones"  # Map: digest -> time, as ASCII
BY_AGE: Final = "tombstones-by-age"  # Ranked list: the same

KEPT_FOR: Final = 400 * DAY  # Longer than a yearly backup, or a kept room that nobody visits.
_AT_ONCE: Final = 500


class TombstoneLine(Line, frozen=True, tag="tombstones"):
    times: dict[str, Millis]


class Tombstones(ExportedKind[TombstoneLine]):
    keys = (TOMBSTONES, BY_AGE)
    line = TombstoneLine
    plural = "lists of tombstones"

    async def erase(self, erasure: Erasure) -> int:
        return 0

    async def merge(self, merger: Merger) -> int:
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        while old := await store.count(BY_AGE, below=now - KEPT_FOR):
            stale = dict(await store.page(BY_AGE, 0, min(old, _AT_ONCE)))
            await store.write([w for d in stale for w in (Drop(TOMBSTONES, d), Unrank(BY_AGE, d))])
            await asyncio.sleep(BETWEEN_BATCHES)

    async def export(self, export: Export) -> AsyncIterator[TombstoneLine]:
        async for page in export.store.scan(TOMBSTONES, _AT_ONCE):
            yield TombstoneLine({digest: time_in(data) for digest, data in page.items()})

    def validate(self, line: TombstoneLine, seats: RaceSeats) -> None:
        for digest, at in line.times.items():
            validate_player(digest or "missing")
            if not 0 < at < 2**48:
                raise ValueError("a time is out of range")

    async def amended(self, line: TombstoneLine, since: Hindsight) -> TombstoneLine:
        since.known.update(line.times)
        return line

    async def restore(self, store: Store, line: TombstoneLine) -> bool:
        stored = await store.get([(TOMBSTONES, digest) for digest in line.times])
        rows = zip(line.times.items(), stored, strict=True)
        later = [(digest, at) for (digest, at), data in rows if at > time_in(data)]
        if later:
            await store.write([write for each in later for write in _rows(*each)])
        return bool(later)


def writes(what: Ended, id_: str, now: Millis) -> Iterator[Write]:
    return _rows(place(what, id_)[1], now)


def place(what: Ended, id_: str) -> tuple[str, str]:
    return TOMBSTONES, hashlib.sha256(f"{what}/{id_}".encode()).hexdigest()[:32]


def time_in(data: bytes | None) -> Millis:
    """0 if there is no tombstone."""
    return int(data) if data and data.isdigit() else 0


def _rows(digest: str, at: Millis) -> Iterator[Write]:
    yield Put(TOMBSTONES, digest, b"%d" % at)
    yield Rank(BY_AGE, digest, at)
