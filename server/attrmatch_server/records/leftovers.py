"""For `check`: what an erasure or a merge should have taken away, and has not."""

from collections.abc import AsyncIterator
from contextlib import suppress

from ..store.base import Store
from . import catalog, device_lists, races
from .base import DamagedDataError, Line, NewerDataError
from .device_lists import DeviceListLine
from .erasures import Intent
from .pupils import Leaver
from .races import RaceLine


async def around(store: Store, line: Line) -> AsyncIterator[str]:
    match line:
        case Intent():
            yield f"{line.label} is unfinished. A server finishes it, and so does erase-player."
        case Leaver():
            yield f"{line.label} is unfinished. A server finishes it."
        case DeviceListLine(linked):
            for id_ in sorted({*linked.devices, *linked.signed_out} - {*linked.merging}):
                if id_ != linked.player and await catalog.holds(store, id_):
                    yield f"A merge into {linked.player} left records under {id_}."
        case RaceLine():
            async for problem in _in_race(store, line):
                yield problem


async def _in_race(store: Store, line: RaceLine) -> AsyncIterator[str]:
    players = {seat: each.player for seat, each in line.entrants.items() if each.player}
    replay = line.record.config.id
    rows = await store.get(
        [(races.RUNS_OF + p, races.run_id(replay, n)) for n, p in players.items()]
    )
    standings = await device_lists.standings(store, list(players.values()))
    if await races.find(store, replay) != (line.record, line.entrants):
        return  # A server is at work on it.
    for player, row, standing in zip(players.values(), rows, standings, strict=True):
        if row is None:
            yield f"{line.label} names {player}, whose erasure would not find it."
        # A link can bring older races to a player who was once erased.
        elif standing.owner is None and line.record.ended_at < standing.erased_at:
            yield f"{line.label} names {player}, who was erased after it."


async def without_a_race(store: Store) -> AsyncIterator[str]:
    async for key in store.keys(races.RACE):
        if await store.get([(key, races.RECORD)]) == [None]:
            with suppress(DamagedDataError, NewerDataError):
                seats = [int(seat) for seat in await store.fields(key)]
                places = [(key.removeprefix(races.RACE), seat) for seat in seats]
                for entrant in await races.find_entrants(store, places):
                    if entrant and entrant.player:
                        yield f"{key} was deleted, but still names {entrant.player}."
