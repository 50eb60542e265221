"""A player's pace in each mode, from the latest rounds in their history."""

from typing import Final

from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.pace import PaceEstimate
from attrmatch_shared.records.record import paces_of

from ..store.base import Store
from . import history
from .history import HISTORY

_ROUNDS: Final = 12  # In each mode. Older ones have all but faded from a pace.
_LISTED_AT_ONCE: Final = 50


async def of(store: Store, player: str) -> dict[Mode, PaceEstimate]:
    """It costs a newcomer one read, and anyone else a few, however much they have played."""
    if not await store.count(HISTORY + player):
        return {}
    keys = [history.by_mode(player, mode) for mode in MODES]
    latest = [each for key in keys for each in await store.page(key, 0, _ROUNDS, descending=True)]
    return paces_of(
        await history.readable(store, player, [replay for replay, _ in reversed(latest)])
    )
