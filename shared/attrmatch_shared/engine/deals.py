"""From a deal code to cards.

Nothing here may ever change its results: a code deals the same cards in every release.
"""

import hashlib
import struct
from collections.abc import Iterator
from itertools import count, islice

from .cards import Cards, find_sets, has_set
from .codes import mode_of
from .modes import MODES, PUZZLE_SETS


def shuffle(code: str, label: str) -> Cards:
    """The mode's cards, sorted by 64-bit keys read from SHAKE-256 of the code and label."""
    size = MODES[mode_of(code)].deck_size
    stream = hashlib.shake_256(f"attribute-match/{code}/{label}".encode()).digest(8 * size)
    keys = struct.unpack(f">{size}Q", stream)
    return tuple(sorted(range(size), key=keys.__getitem__))


def deck_of(code: str, lap: int = 0) -> Cards:
    """The cards of a deal in dealing order. A Puzzle's deck is its twelve cards."""
    if mode_of(code) != "puzzle":
        return shuffle(code, _on_lap("deck", lap))
    return next(cards for cards in _tables(code, "puzzle") if len(find_sets(cards)) == PUZZLE_SETS)


def series_of(code: str, length: int, lap: int = 0) -> list[Cards]:
    """A deal's fixed series of tables, each holding a set."""
    return list(islice(filter(has_set, _tables(code, _on_lap("table", lap))), length))


def _on_lap(label: str, lap: int) -> str:
    """A race whose cards never run out goes on to further decks, one for each lap."""
    return f"lap/{lap}/{label}" if lap else label


def _tables(code: str, label: str) -> Iterator[Cards]:
    size = MODES[mode_of(code)].table_size
    return (shuffle(code, f"{label}/{attempt}")[:size] for attempt in count())
