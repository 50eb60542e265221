"""A data folder with a past: one Full deck race, stored many times under new ids and players."""

import random
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from attrmatch_server.records import catalog, races
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Write
from attrmatch_server.store.opening import open_store
from attrmatch_shared.engine.codes import long_id, new_deal_code
from attrmatch_shared.engine.race import Move, RaceConfig, Run, new_race, play
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.records.record import Entrant, Record
from attrmatch_shared.rooms.state import DEFAULT_SETTINGS

_SEATS: Final = (1, 2, 3, 4)
_STORED_AT_ONCE: Final = 500


async def store_races(data: Path, total: int) -> None:
    record = _played_race()
    players = [player_id(str(number)) for number in range(total)]
    async with open_store(data, None) as store:
        for start in range(0, total, _STORED_AT_ONCE):
            writes: list[Write] = []
            for number in range(start, min(start + _STORED_AT_ONCE, total)):
                config = replace(record.config, id=long_id("race", number))
                entrants = {seat: Entrant(random.choice(players), "Racer", True) for seat in _SEATS}
                writes += catalog.RACES.writes(
                    races.Finished(replace(record, config=config), entrants)
                )
            await store.write(writes)


def _played_race() -> Record:
    config = RaceConfig("", new_deal_code("full", 1), DEFAULT_SETTINGS.rules)
    race, now = new_race(config, map(Run, _SEATS), starts_at=0), 0
    for seat in _SEATS:
        while race.is_racing(seat):
            now += 2 * SECOND
            race = play(race, seat, Move("set", now, race.table_of(seat).open_sets()[0]))
    runs = tuple(replace(run, place=seat) for seat, run in race.runs.items())
    return Record(config, "hosted", 0, now, "done", runs)
