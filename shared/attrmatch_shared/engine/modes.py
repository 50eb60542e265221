"""The three modes and their sizes."""

from typing import Final, Literal, NamedTuple, TypeAlias

from .timing import SECOND, Millis

Mode: TypeAlias = Literal["starter", "full", "puzzle"]

PUZZLE_SETS: Final = 6


class ModeRules(NamedTuple):
    title: str
    letter: str  # Opens the mode's deal codes.
    deck_size: int
    table_size: int
    sure_sets: int  # Every deal yields this many, whichever sets are taken.
    timed: bool
    hint_wait: Millis  # Against rivals. A little longer than a medium bot takes over a set.
    refills: bool = True  # Sets leave the table, so further decks can keep a race going.
    features: int = 4  # In how many the cards vary.


MODES: Final[dict[Mode, ModeRules]] = {
    "starter": ModeRules("Starter", "T", 27, 9, 6, timed=False, hint_wait=6 * SECOND, features=3),
    "full": ModeRules("Full deck", "F", 81, 12, 21, timed=True, hint_wait=12 * SECOND),
    "puzzle": ModeRules(
        "Puzzle", "P", 81, 12, PUZZLE_SETS, timed=True, hint_wait=12 * SECOND, refills=False
    ),
}
