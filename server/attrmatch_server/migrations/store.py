"""Migrating a whole store.

The store marks itself as migrating when it raises its format, which keeps older releases out. Every
step can be repeated, and the mark goes last, so a migration that is cut off starts again.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Iterable
from typing import Final

from msgspec import msgpack

from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room

from ..records import catalog, challenges, history, matches, profiles, races, rooms
from ..store.base import MIGRATING, Change, Drop, Store, StoreError, Unrank, Write
from .records import OldMatchLine, Upgrader
from .rooms import with_entries

log = logging.getLogger(__name__)

_STEPS_A_WRITE: Final = 100
_SILENT_FOR: Final = 5.0  # A process that has written nothing for this long has died.


async def migrate(store: Store) -> None:
    """Nodes that start together take turns: each write is a step of one log, as a room's is."""
    version = 0
    while await store.fields(MIGRATING):
        running = await store.read(MIGRATING, 0)
        if running and running.version != version:
            version = running.version
            await asyncio.sleep(_SILENT_FOR)
        else:
            await _run(store, running.version if running else 0)


async def _run(store: Store, version: int) -> None:
    """Gives up if another process takes over."""
    if not await store.append(Change(MIGRATING, version, "checkpoint", b"")):
        return
    version, steps, batch = version + 1, 0, list[Write]()
    if await store.fields(MIGRATING):
        log.info("migrating the stored data to this release's format")
        async for writes in _steps(store):
            steps, batch = steps + 1, [*batch, *writes]
            if steps % _STEPS_A_WRITE == 0:
                if not await store.append(Change(MIGRATING, version, "checkpoint", b"", batch)):
                    return
                version, batch = version + 1, []
    await store.append(Change(MIGRATING, version, "close", b"", [*batch, Drop(MIGRATING)]))


async def _steps(store: Store) -> AsyncIterator[Iterable[Write]]:
    upgrader = Upgrader()
    keyed = ((_race, races.RACE), (_match, matches.MATCH))
    for step, prefix in keyed:
        async for key in store.keys(prefix):
            yield await _unless_damaged(key, step(store, upgrader, key.removeprefix(prefix)))
    async for key in store.keys(challenges.CHALLENGE):  # To list each under its deal.
        id_ = key.removeprefix(challenges.CHALLENGE)
        yield await _unless_damaged(key, challenges.rewritten(store, id_))
    for id_ in await rooms.ids(store):
        yield await _unless_damaged(f"room {id_[:5]}", _room(store, upgrader, id_))
    for line in upgrader.profiles():
        yield profiles.writes(line.player, line.profile)


async def _unless_damaged(what: str, step: Awaitable[list[Write]]) -> list[Write]:
    try:
        return await step
    except StoreError:
        raise
    except Exception as error:  # It must not keep all the rest from opening.
        log.warning("%s is damaged, and was left as it is: %r", what, error)
        return []


async def _race(store: Store, upgrader: Upgrader, replay: str) -> list[Write]:
    """Its runs are listed afresh, since what counts as a win or a pace has changed."""
    if (old := await races.find(store, replay)) is None:
        return []
    race = upgrader.race(old)
    upgrader.note(race)
    players = {entrant.player for entrant in race.entrants.values()} - {""}
    stale = (
        Unrank(key + each, replay) for each in players for key in (history.CONTESTS, history.WINS)
    )
    return [*stale, *catalog.RACES.writes(race)]


async def _match(store: Store, upgrader: Upgrader, id_: str) -> list[Write]:
    fields, scores = [await store.fields(key + id_) for key in (matches.MATCH, matches.SCORES)]
    if matches.SCORE in scores:
        return []
    legs = {int(n): msgpack.decode(data) for n, data in fields.items() if n.isdecimal()}
    after = {int(n): msgpack.decode(data) for n, data in scores.items()}
    old = OldMatchLine(id_, legs, after, matches.hosts_in(fields), matches.SHARED in fields)
    return [Drop(matches.SCORES + id_), *matches.line_writes(upgrader.match(old))]


async def _room(store: Store, upgrader: Upgrader, id_: str) -> list[Write]:
    stored = await rooms.read_log(store, id_, after=0)
    if stored and "code" in (old := msgpack.decode(stored.checkpoint or b"")):
        old["people"] = {int(n): msgpack.decode(data) for n, data in stored.fields.items()}
        facts = [fact for entry in stored.entries for fact in msgpack.decode(entry)]
        room = upgrader.room(with_entries(old, facts))
        writes = catalog.index_writes(Room(id_), room, next_deadline(room), 0)
        await store.append(
            Change(id_, stored.version, "checkpoint", rooms.checkpoint(room), writes)
        )
    return []
