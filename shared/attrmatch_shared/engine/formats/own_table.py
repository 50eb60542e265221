"""Own table: everyone plays the same deal by themselves."""

from ..cards import Cards
from ..deals import deck_of
from ..modes import MODES, Mode
from ..table import Table, open_table, take_set
from ..timing import Millis
from .base import Format


class OwnTable(Format):
    title = "Own table"
    summary = "Everyone gets the same deal on a table of their own. The fastest wins."
    modes = tuple(MODES)

    def goals(self, mode: Mode) -> tuple[int, ...]:
        return tuple(range(MODES[mode].sure_sets + 1))

    def deck(self, deal: str, goal: int) -> Cards:
        return deck_of(deal)

    def open(self, mode: Mode, deck: Cards, at: Millis) -> Table:
        return open_table(mode, deck, at)

    def take(self, mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
        return take_set(mode, deck, table, cards, at)
