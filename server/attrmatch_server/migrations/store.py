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
from .records import OldMatchLine, Upgrader, challenge
from .rooms import Old, with_entries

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
            steps, batch = steps + 1, [*batch, *(writes or ())]
            if writes is None or steps % _STEPS_A_WRITE == 0:
                if not await store.append(Change(MIGRATING, version, "checkpoint", b"", batch)):
                    return
                version, batch = version + 1, []
    await store.append(Change(MIGRATING, version, "close", b"", [*batch, Drop(MIGRATING)]))


async def _steps(store: Store) -> AsyncIterator[Iterable[Write] | None]:
    """None asks for all before it to be written."""
    upgrader, room_ids = Upgrader(), await rooms.ids(store)
    for id_ in room_ids:
        yield await _unless_damaged(f"room {id_[:5]}", _note_room(store, upgrader, id_))
    keyed = {races.RACE: _race, challenges.CHALLENGE: _challenge, matches.MATCH: _match}
    for prefix, step in keyed.items():
        async for key in store.keys(prefix):
            yield await _unless_damaged(key, step(store, upgrader, key.removeprefix(prefix)))
    yield None  # A room that is migrated no longer tells which races were private.
    for id_ in room_ids:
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
    hosts = [each.removeprefix(matches.HOST) for each in fields if each.startswith(matches.HOST)]
    line = upgrader.match(OldMatchLine(id_, legs, after, tuple(hosts), "shared" in fields))
    return [Drop(matches.MATCH + id_), Drop(matches.SCORES + id_), *matches.line_writes(line)]


async def _challenge(store: Store, upgrader: Upgrader, id_: str) -> list[Write]:
    stored = await store.fields(challenges.CHALLENGE + id_)
    info = challenge(msgpack.decode(stored[challenges.INFO])).info
    found = await races.find_runs(store, [races.run_id(info.replay, info.seat)])
    return challenges.writes_of(info, next((run for _, run, _ in found.values()), None))


async def _note_room(store: Store, upgrader: Upgrader, id_: str) -> list[Write]:
    if found := await _old_room(store, id_):
        upgrader.note_room(found[0])
    return []


async def _room(store: Store, upgrader: Upgrader, id_: str) -> list[Write]:
    if found := await _old_room(store, id_):
        room = upgrader.room(found[0])
        writes = catalog.index_writes(Room(id_), room, next_deadline(room), 0)
        await store.append(Change(id_, found[1], "checkpoint", rooms.checkpoint(room), writes))
    return []


async def _old_room(store: Store, id_: str) -> tuple[Old, int] | None:
    """With its log's version. None if it has been migrated."""
    stored = await rooms.read_log(store, id_, after=0)
    if stored is None or "code" not in (old := msgpack.decode(stored.checkpoint or b"")):
        return None
    old["people"] = {int(n): msgpack.decode(data) for n, data in stored.fields.items()}
    facts = [fact for entry in stored.entries for fact in msgpack.decode(entry)]
    return with_entries(old, facts), stored.version
