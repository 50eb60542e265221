"""The interface behind which a race format lives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from ..cards import Cards
from ..modes import Mode
from ..table import Table
from ..terms import SeatId
from ..timing import Millis

FormatName: TypeAlias = Literal["own", "same", "one"]


class Contest(NamedTuple):
    """How a claim waits for its rivals."""

    window: Millis
    """How long after its tap an earlier tap may still arrive."""
    pause: Millis
    """How much later than usual fresh cards turn up, so that every screen gets a full beat."""


class Format(ABC):
    """Which cards each racer faces, and what a set does to them."""

    title: str
    summary: str
    modes: tuple[Mode, ...]
    shared = False
    """All racers play on one table, so they affect each other."""
    sweeps = False
    """A set replaces the whole table, and not only its three cards."""

    @abstractmethod
    def goals(self, mode: Mode) -> tuple[int, ...]:
        """The finish lines allowed, in sets, the default first. 0 is the whole deal."""

    @abstractmethod
    def finish_line(self, goal: int) -> str:
        """A finish line's name, for the lobby."""

    @abstractmethod
    def aim(self, mode: Mode, goal: int) -> str:
        """The goal line above a racer's table."""

    @abstractmethod
    def deck(self, deal: str, goal: int) -> Cards:
        """Every card that the race may lay out, in order."""

    @abstractmethod
    def open(self, mode: Mode, deck: Cards, at: Millis) -> Table:
        """The table at the start."""

    @abstractmethod
    def take(self, mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
        """The table after a set."""

    def common_tables(self, deal: str, goal: int) -> list[Cards]:
        """The tables that every racer meets in turn, by which a review can compare them."""
        return []

    def table_of(self, seat: SeatId) -> int:
        """Which table a seat plays on. Seats with the same answer share it."""
        return seat

    def finishes(self, table: Table, sets: int, goal: int) -> bool:
        """Whether the racer who has just taken a set has crossed the finish line."""
        return table.exhausted or sets == goal

    def decides(self, table: Table, finished: bool) -> bool:
        """Whether the set just taken ends the race for everyone."""
        return False

    def contest(self, delay: Millis, delays: Iterable[Millis]) -> Contest:
        """On a shared table, how a claim from a racer `delay` away waits for rivals' claims."""
        return Contest(window=0, pause=0)
