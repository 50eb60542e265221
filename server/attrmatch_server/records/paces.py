"""A player's pace in each mode, from the latest rounds in their history."""

import asyncio
from contextlib import suppress
from typing import Final

from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.pace import Pace
from attrmatch_shared.records.record import Summary, paces_of

from ..store.base import Store, Unrank
from . import history
from .base import DamagedDataError, NewerDataError
from .history import HISTORY, SUMMARIES

_ROUNDS: Final = 12  # In each mode. Older ones have all but faded from a pace.
_LISTED_AT_ONCE: Final = 50


async def of(store: Store, player: str) -> dict[Mode, Pace]:
    """It costs a newcomer one read, and anyone else a few, however much they have played."""
    if not (rounds := await store.count(HISTORY + player)):
        return {}
    keys = [history.by_mode(player, mode) for mode in MODES]
    if sum([await store.count(key) for key in keys]) < rounds:
        await _list_by_mode(store, player, rounds)
    latest = [each for key in keys for each in await store.page(key, 0, _ROUNDS, descending=True)]
    return paces_of(await _summaries(store, player, [replay for replay, _ in reversed(latest)]))


async def _list_by_mode(store: Store, player: str, rounds: int) -> None:
    """Format 1 had no lists by mode, so a player's are made when they are first needed."""
    for offset in range(0, rounds, _LISTED_AT_ONCE):
        page = await store.page(HISTORY + player, offset, _LISTED_AT_ONCE)
        found = await _summaries(store, player, [replay for replay, _ in page])
        listed = [history.mode_write(player, summary) for summary in found]
        await store.write(listed)
        # A round that was erased or expired meanwhile must not stay listed.
        left = await store.get([(SUMMARIES + player, each.member) for each in listed])
        gone = [each for each, data in zip(listed, left, strict=True) if data is None]
        if gone:
            await store.write([Unrank(each.key, each.member) for each in gone])
        await asyncio.sleep(0)


async def _summaries(store: Store, player: str, replays: list[str]) -> list[Summary]:
    """Those that can be read. One that cannot must not keep its player out of a room."""
    found = []
    for data in await store.get([(SUMMARIES + player, replay) for replay in replays]):
        with suppress(DamagedDataError, NewerDataError):
            if data is not None:
                found.append(history.decode_summary(data))
    return found
