"""Same tables: a fixed series of tables, where any set moves you on to the next."""

from itertools import chain

from ..cards import Cards
from ..deals import series_of
from ..modes import MODES, Mode
from ..table import FaceDown, Table
from ..timing import BEAT, Millis
from .base import Format


class SameTables(Format):
    title = "Same tables"
    summary = "Everyone solves the same series of tables. Any set moves you on to the next."
    modes = ("starter", "full")
    sweeps = True

    def goals(self, mode: Mode) -> tuple[int, ...]:
        return (10, 5, 20)

    def finish_line(self, goal: int) -> str:
        return f"{goal} tables"

    def aim(self, mode: Mode, goal: int) -> str:
        return f"Find one set on each of {goal} tables. The fastest wins."

    def common_tables(self, deal: str, goal: int) -> list[Cards]:
        return series_of(deal, goal)

    def deck(self, deal: str, goal: int) -> Cards:
        return tuple(chain.from_iterable(self.common_tables(deal, goal)))

    def open(self, mode: Mode, deck: Cards, at: Millis) -> Table:
        size = MODES[mode].table_size
        return Table(deck[:size], size)

    def take(self, mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
        following = deck[table.drawn : table.drawn + MODES[mode].table_size]
        return Table(
            following,
            table.drawn + len(following),
            tuple(FaceDown(card, at + BEAT) for card in following),
            taken=table.taken + 1,
            exhausted=not following,
        )
