"""Unfinished first attempts at daily puzzles, kept so that another device can go on with one."""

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
from .base import DamagedDataError, PlayerKind, PlayerLine, RaceSeats, add_missing, decode

UNFINISHED: Final = "unfinished/"  # + player. Map: date -> Attempt

_KEPT: Final = 7


class Attempt(Stored, frozen=True):
    round: SoloRound
    heard_at: Millis

    def as_of(self, now: Millis) -> SoloRound:
        ran = 0 if self.round.paused else max(now - self.heard_at, 0)
        return replace(self.round, time=self.round.time + ran)


_attempts: Final = msgpack.Decoder(Attempt)


class AttemptsLine(PlayerLine, frozen=True, tag="unfinished"):
    attempts: dict[str, Attempt]


class Attempts(PlayerKind[AttemptsLine]):
    prefix = UNFINISHED
    line = AttemptsLine
    plural = "lists of unfinished puzzles"

    async def lines(self, store: Store, player: str) -> AsyncIterator[AttemptsLine]:
        yield AttemptsLine(player, await all_of(store, player))

    async def stale(self, store: Store, player: str, cutoff: Millis) -> list[Drop]:
        kept = await all_of(store, player)
        return [drop(player, day) for day in kept if kept[day].heard_at < cutoff]

    def validate(self, line: AttemptsLine, seats: RaceSeats) -> None:
        super().validate(line, seats)
        for day, attempt in line.attempts.items():
            deal = daily_deal_code(date.fromisoformat(day))
            if (attempt.round.day, attempt.round.deal) != (day, deal):
                raise ValueError(f"an attempt is not at the puzzle for {day}")
            if not 0 <= attempt.heard_at < 2**48:
                raise ValueError("a time is out of range")

    async def restore(self, store: Store, line: AttemptsLine) -> bool:
        return await add_missing(store, [_row(line.player, *row) for row in line.attempts.items()])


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
