"""Unfinished first attempts at daily puzzles, kept so that another device can go on with one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import date
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.codes import daily_deal_code
from attrmatch_shared.engine.stored import Stored
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.solo import SoloRound

from ..store.base import Drop, Put, Store, Write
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

UNFINISHED: Final = "unfinished/"  # + player. Map: date -> Attempt

_KEPT: Final = 7


class Attempt(Stored, frozen=True):
    round: SoloRound
    heard_at: Millis

    def as_of(self, now: Millis) -> SoloRound:
        ran = 0 if self.round.paused else max(now - self.heard_at, 0)
        return replace(self.round, time=self.round.time + ran)


_attempts: Final = msgpack.Decoder(Attempt)


class AttemptsLine(Line, frozen=True, tag="unfinished"):
    player: str
    attempts: dict[str, Attempt]

    @property
    def label(self) -> str:
        return UNFINISHED + self.player


class Attempts(ExportedKind[AttemptsLine]):
    keys = (UNFINISHED,)
    line = AttemptsLine
    plural = "lists of unfinished puzzles"

    async def erase(self, erasure: Erasure) -> int:
        await erasure.write([Drop(UNFINISHED + erasure.player)])
        return 0

    async def merge(self, merger: Merger) -> int:
        old, new = UNFINISHED + merger.source, UNFINISHED + merger.target
        if rows := await merger.store.fields(old):
            moved = (Put(new, day, data, overwrite=False) for day, data in rows.items())
            await merger.write([*moved, Drop(old)])
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        if cutoff is None:
            return
        async for key in store.keys(UNFINISHED):
            with suppress(DamagedDataError, NewerDataError):
                kept = await all_of(store, key.removeprefix(UNFINISHED))
                if old := [Drop(key, day) for day in kept if kept[day].heard_at < cutoff]:
                    await store.write(old)
            await asyncio.sleep(0)

    async def export(self, export: Export) -> AsyncIterator[AttemptsLine]:
        async for key in export.store.keys(UNFINISHED):
            player = key.removeprefix(UNFINISHED)
            with export.reading(key):
                yield AttemptsLine(player, await all_of(export.store, player))

    def validate(self, line: AttemptsLine, seats: RaceSeats) -> None:
        validate_player(line.player or "missing")
        for day, attempt in line.attempts.items():
            deal = daily_deal_code(date.fromisoformat(day))
            if (attempt.round.day, attempt.round.deal) != (day, deal):
                raise ValueError(f"an attempt is not at the puzzle for {day}")
            if not 0 <= attempt.heard_at < 2**48:
                raise ValueError("a time is out of range")

    async def amended(self, line: AttemptsLine, since: Hindsight) -> AttemptsLine | None:
        heir = await since.heir(line.player)
        return AttemptsLine(heir, line.attempts) if heir else None

    async def restore(self, store: Store, line: AttemptsLine) -> bool:
        known = await store.fields(UNFINISHED + line.player)
        new = [_row(line.player, *row) for row in line.attempts.items() if row[0] not in known]
        if new:
            await store.write(new)
        return bool(new)


async def all_of(store: Store, player: str) -> dict[str, Attempt]:
    rows = await store.fields(UNFINISHED + player)
    return {day: decode(_attempts, rows[day]) for day in sorted(rows)}


async def find(store: Store, player: str, day: str) -> Attempt | None:
    (data,) = await store.get([(UNFINISHED + player, day)])
    with suppress(DamagedDataError):  # It is only a copy, and the next upload replaces it.
        return None if data is None else decode(_attempts, data)
    return None


async def writes(store: Store, player: str, day: str, attempt: Attempt) -> list[Write]:
    """Those of the earliest days make room for it."""
    others = sorted((await store.fields(UNFINISHED + player)).keys() - {day}, reverse=True)
    return [_row(player, day, attempt), *(drop(player, each) for each in others[_KEPT - 1 :])]


def drop(player: str, day: str) -> Drop:
    return Drop(UNFINISHED + player, day)


def _row(player: str, day: str, attempt: Attempt) -> Put:
    return Put(UNFINISHED + player, day, msgpack.encode(attempt))
