"""Which deals each player has seen, and in which race first. Only that race can set a record."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from typing import Final

from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.records import validation
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Store, Write
from . import races, rooms
from .base import (
    BATCH,
    BETWEEN_BATCHES,
    DamagedDataError,
    Merger,
    NewerDataError,
    PlayerKind,
    PlayerLine,
    RaceSeats,
    add_missing,
    pages,
)

SEEN: Final = "seen/"  # + player. Map: deal code -> id of the race it was first seen in, as ASCII

_DEALS_A_LINE: Final = 500
_ROWS_AT_ONCE: Final = 100
_ORPHANS_AT_ONCE: Final = 50_000


class SeenLine(PlayerLine, frozen=True, tag="seen"):
    deals: dict[str, str]


class Seen(PlayerKind[SeenLine]):
    prefix = SEEN
    line = SeenLine
    plural = "lists of deals seen"

    async def lines(self, store: Store, player: str) -> AsyncIterator[SeenLine]:
        async for rows in store.scan(SEEN + player, _DEALS_A_LINE):
            yield SeenLine(player, {deal: race.decode() for deal, race in rows.items()})

    async def merge(self, merger: Merger) -> int:
        await copy(merger, and_drop=True)
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        """Under a retention, a row goes once its race is neither on record nor running."""
        if cutoff is None:
            return
        orphans: list[tuple[Drop, str]] = []
        rows = 0
        async for key in store.keys(SEEN):
            for deal, race in (await store.fields(key)).items():
                if not await races.is_recorded(store, race.decode()):
                    orphans.append((Drop(key, deal), race.decode()))
                if (rows := rows + 1) % _ROWS_AT_ONCE == 0:
                    await asyncio.sleep(BETWEEN_BATCHES)
            if len(orphans) >= _ORPHANS_AT_ONCE:
                await _drop_unless_running(store, orphans)
                orphans = []
        await _drop_unless_running(store, orphans)

    def validate(self, line: SeenLine, seats: RaceSeats) -> None:
        super().validate(line, seats)
        for deal, race in line.deals.items():
            validation.check_deal(race, deal, None)

    async def restore(self, store: Store, line: SeenLine) -> bool:
        return await add_missing(store, [mark(line.player, *row) for row in line.deals.items()])


def index_writes(before: Room, room: Room) -> Iterator[Put]:
    """Racers have seen the deal from the start of their race, or from when they entered it."""
    was, race = before.race, room.race
    if race is None or race.lies_face_down:
        return
    marked = was.runs if was and was.config.id == race.config.id and not was.lies_face_down else ()
    for seat, run in race.runs.items():
        if seat not in marked and run.kind == "human" and (player := room.people[seat].player):
            yield mark(player, race.config.deal, race.config.id)


async def mark_all(store: Store, players: Sequence[str], race: RaceConfig) -> None:
    for start in range(0, len(players), _ROWS_AT_ONCE):
        batch = players[start : start + _ROWS_AT_ONCE]
        await store.write([mark(player, race.deal, race.id) for player in batch])


async def copy(merger: Merger, *, and_drop: bool = False) -> None:
    """Have the target see all that the source has.

    Of two races with one deal, a first attempt stands before a race that was only watched, and
    one that is over before one that is not. So a running race sets no record on cards that the
    player has seen on another device.
    """
    store, old, key = merger.store, SEEN + merger.source, SEEN + merger.target
    raced: list[set[str]] = []  # By each of the two. Read only if they have a deal in common.

    async def order(race: str) -> tuple[bool, float]:
        if not raced:
            raced.extend([await races.raced_by(store, p) for p in (merger.source, merger.target)])
        was_watched = not any(race in each for each in raced)
        return was_watched, await store.score(races.RACES, race) or math.inf

    async for rows in pages(store, old):
        writes: list[Write] = [Drop(old, deal) for deal in rows if and_drop]
        known = await store.get([(key, deal) for deal in rows])
        for (deal, race), other in zip(rows.items(), known, strict=True):
            if other is None:
                writes.append(Put(key, deal, race, overwrite=False))
            elif other != race and await order(race.decode()) < await order(other.decode()):
                writes.append(Put(key, deal, race))
        await merger.write(writes)


async def first_races(store: Store, players: Sequence[str], deal: str) -> list[str | None]:
    """For each player, the race in which they first saw this deal."""
    found = await store.get([(SEEN + player, deal) for player in players])
    return [None if race is None else race.decode() for race in found]


def mark(player: str, deal: str, race: str, *, overwrite: bool = False) -> Put:
    return Put(SEEN + player, deal, race.encode(), overwrite)


async def _drop_unless_running(store: Store, orphans: list[tuple[Drop, str]]) -> None:
    if not orphans:
        return
    running = set()
    for number, id_ in enumerate(await rooms.ids(store), 1):
        try:
            with suppress(DamagedDataError):
                if (room := await rooms.load(store, id_)) and room.live_race:
                    running.add(room.live_race.config.id)
        except NewerDataError:
            return  # Any of them could be that room's. Leave the job to a newer node.
        await asyncio.sleep(0 if number % BATCH else BETWEEN_BATCHES)
    for start in range(0, len(orphans), _ROWS_AT_ONCE):
        # A race that ended while the rooms were read is on record by now.
        drops = [
            drop
            for drop, race in orphans[start : start + _ROWS_AT_ONCE]
            if race not in running and not await races.is_recorded(store, race)
        ]
        await store.write(drops)
        await asyncio.sleep(BETWEEN_BATCHES)
