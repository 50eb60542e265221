"""Own table: everyone plays the same deal by themselves."""

from ..cards import Cards
from ..deals import deck_of
from ..modes import MODES, PUZZLE_SETS, Mode
from ..table import Table, open_table, take_set
from ..timing import Millis
from .base import Format


class OwnTable(Format):
    title = "Own table"
    summary = "Everyone gets the same deal on a table of their own. The fastest wins."
    modes = tuple(MODES)

    def goals(self, mode: Mode) -> tuple[int, ...]:
        return tuple(range(MODES[mode].sure_sets + 1))

    def finish_line(self, goal: int) -> str:
        return f"First to {goal} set{'s' if goal > 1 else ''}" if goal else "Whole deal"

    def aim(self, mode: Mode, goal: int) -> str:
        if goal:
            return f"{self.finish_line(goal)} wins."
        if mode == "puzzle":
            return f"Find all {PUZZLE_SETS} sets. A card can be in several."
        return "Take sets until none is left. The fastest wins."

    def deck(self, deal: str, goal: int) -> Cards:
        return deck_of(deal)

    def open(self, mode: Mode, deck: Cards, at: Millis) -> Table:
        return open_table(mode, deck, at)

    def take(self, mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
        return take_set(mode, deck, table, cards, at)
