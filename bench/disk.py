"""What a round and a kept room take on disk in SQLite: `python -m bench.disk`.

Rounds are played through a room's own log, ten to a room, and the rooms are then closed. What is
left is their records, reports and indexes. Free pages, which later writes use, are not counted.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Final

import apsw

from attrmatch_server.opening import open_store
from attrmatch_server.records.players import player_id
from attrmatch_server.rooms.log import RoomLog
from attrmatch_server.store.base import Store
from attrmatch_server.tasks import Tasks
from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, spell
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.rooms.inputs import CloseRoom

from .rehearsal import Rehearsal
from .servers import scratch_folder
from .stored import store_kept_rooms

_RUNS: Final = 1120
_ROUNDS_A_ROOM: Final = 10
_KEPT_ROOMS: Final = 5000


async def _store_rounds(racers: int, data: Path, total: int) -> None:
    async with open_store(data, None) as store:
        codes = (spell(number, ROOM_CODE_LENGTH) for number in range(total // _ROUNDS_A_ROOM))
        await asyncio.gather(*(_play(store, code, racers) for code in codes))  # To share syncs.


async def _play(store: Store, code: str, racers: int) -> None:
    rehearsal = Rehearsal(code, round(time.time() * SECOND))
    log = RoomLog(store, Tasks(), "node", code, max_bytes=2**32)
    seating = rehearsal.seat([player_id(f"{code}/{seat}") for seat in range(racers)])
    for decision in chain(seating, *(rehearsal.race() for _ in range(_ROUNDS_A_ROOM))):
        await log.append(decision)
    await log.append(rehearsal.bring(CloseRoom()))


def _kib_each(fill: Callable[[Path, int], Coroutine[Any, Any, None]], total: int) -> float:
    with scratch_folder() as data:
        sizes = []
        for count in (0, total):
            asyncio.run(fill(data, count))
            (file,) = data.glob("*.sqlite3")
            with closing(apsw.Connection(str(file))) as db:
                pages = db.pragma("page_count") - db.pragma("freelist_count")
                sizes.append(pages * db.pragma("page_size"))
        return float((sizes[1] - sizes[0]) / total / 1024)


def main() -> None:
    for racers in (1, 2, 28):
        size = _kib_each(partial(_store_rounds, racers), _RUNS // racers)
        print(f"A whole Full deck, with {racers} racing: {size:.1f} KiB")
    print(f"An idle kept room of four: {_kib_each(store_kept_rooms, _KEPT_ROOMS):.1f} KiB")


if __name__ == "__main__":
    main()
