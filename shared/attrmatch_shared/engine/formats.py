"""Table formats: which cards each racer faces, and what taking a set does to them.

A format also names the finish rule and the scoring that it is played with, but works with any.
To add one, write its class here and name it in `FormatName` and `FORMATS`. The protocol, the
lobby and the conformance test all follow from those.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from typing import Final, Literal, NamedTuple, TypeAlias

from .cards import Cards
from .deals import deck_of, series_of
from .finishes import EACH_FINISHES, FIRST_ACROSS, FinishRule
from .modes import MODES, PUZZLE_SETS, Mode
from .scorings import FASTEST, MOST_SETS, Scoring
from .table import FaceDown, Table, open_table, take_set
from .timing import BEAT, MAX_CREDIT, MAX_SHARED_CREDIT, Millis
from .types import PersonId

FormatName: TypeAlias = Literal["own", "same", "one", "together", "teams"]

# Lags closer than this are measuring noise. A wider spread gets this much again for jitter.
_NOISE: Final = 10
_TABLES_A_LAP: Final = 20  # In a series with no finish line.


class Contest(NamedTuple):
    """How a claim on a shared table waits for rivals' claims."""

    window: Millis
    """How long after its tap an earlier tap may still arrive."""
    pause: Millis
    """How much later than usual fresh cards turn up, so that every screen gets a full beat."""


def _first_or(whole_deal: str) -> str:
    first = "one{First to # set wins.} other{First to # sets wins.}"
    return "{goal, plural, =0{" + whole_deal + "} " + first + "}"


class Format:
    """The plain game, with each racer playing the deal alone. Subclasses say what differs."""

    # What players read. These and `aim` are ICU messages, which the browser translates.
    title: str
    summary: str
    finish_line = "{goal, plural, =0{Whole deal} one{First to # set} other{First to # sets}}"
    modes: tuple[Mode, ...] = tuple(MODES)
    finish: FinishRule = EACH_FINISHES
    scoring: Scoring = FASTEST
    one_table = False
    """Rival sides play on one table, so they take each other's sets."""
    partners = False
    """A side is several people, who see each other's picks. It is a team if sides are ranked."""
    ranks = True
    """Sides race each other. If not, everyone is on one side, and the round is in no match."""
    sweeps = False
    """A set replaces the whole table, and not only its three cards."""
    evens = True
    """Targets from each racer's pace give a fair race, as `bench.fairness` measures it."""

    @property
    def shared(self) -> bool:
        """Two people can tap the same set, as rivals or as partners, so claims are contested."""
        return self.one_table or self.partners

    @property
    def team_tables(self) -> bool:
        return self.partners and self.ranks

    def goals(self, mode: Mode) -> tuple[int, ...]:
        """The finish lines allowed, in sets, the default first. 0 is the whole deal."""
        return tuple(range(MODES[mode].sure_sets + 1))

    def longest_target(self, mode: Mode, goal: int) -> int:
        """The most sets that a racer's own target may be, with no further deck."""
        return MODES[mode].sure_sets

    def aim(self, mode: Mode) -> str:
        """The goal line above a racer's table."""
        if mode == "puzzle":
            return _first_or(f"Find all {PUZZLE_SETS} sets. A card can be in several.")
        return _first_or("Take sets until none is left. The fastest wins.")

    def deck(self, deal: str, goal: int, lap: int = 0) -> Cards:
        """Every card that the race may lay out on this lap, in order."""
        return deck_of(deal, lap)

    def open(self, mode: Mode, deck: Cards, at: Millis) -> Table:
        """The table at the start."""
        return open_table(mode, deck, at)

    def take(self, mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
        """The table after a set."""
        return take_set(mode, deck, table, cards, at)

    def common_tables(self, deal: str, goal: int) -> Iterator[Cards]:
        """The tables that every racer meets in turn, lap after lap, for a review to compare."""
        return iter(())

    def table_of(self, side: PersonId) -> int:
        """Which table a side plays on. Sides with the same answer share it."""
        return 0 if self.one_table else side

    def credit(self, lag: Millis) -> Millis:
        """How much of a connection's one-way lag is taken off the time of its moves."""
        return min(lag, MAX_SHARED_CREDIT if self.one_table else MAX_CREDIT)

    def contest(self, lags: Iterable[Millis]) -> Contest:
        """How a claim on a shared table waits, given the one-way lags of all who race."""
        known = [min(lag, MAX_CREDIT) for lag in lags]
        slowest = max(known)
        credit = self.credit(slowest)
        if slowest - min(known) < _NOISE:
            return Contest(window=0, pause=0 if slowest < _NOISE else credit + slowest)
        return Contest(window=credit + _NOISE, pause=credit + _NOISE + slowest)


class OwnTable(Format):
    title = "Own table"
    summary = "Everyone gets the same deal on a table of their own."


@lru_cache(maxsize=256)  # On a later lap, every set asks for it.
def _series_as_deck(deal: str, length: int, lap: int) -> Cards:
    return tuple(chain.from_iterable(series_of(deal, length, lap)))


class SameTables(Format):
    title = "Same tables"
    summary = "Everyone solves the same series of tables. Any set moves you on to the next."
    finish_line = "{goal, plural, other{# tables}}"
    modes = ("starter", "full")
    sweeps = True

    def goals(self, mode: Mode) -> tuple[int, ...]:
        return (10, 5, 20)

    def longest_target(self, mode: Mode, goal: int) -> int:
        return goal

    def aim(self, mode: Mode) -> str:
        return "Find one set on each of {goal, plural, other{# tables}}. The fastest wins."

    def common_tables(self, deal: str, goal: int) -> Iterator[Cards]:
        return chain.from_iterable(series_of(deal, goal or _TABLES_A_LAP, lap) for lap in count())

    def deck(self, deal: str, goal: int, lap: int = 0) -> Cards:
        return _series_as_deck(deal, goal or _TABLES_A_LAP, lap)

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


class OneTable(Format):
    title = "One table"
    summary = "Everyone shares one table. The first to claim a set takes it, and most sets wins."
    finish = FIRST_ACROSS
    scoring = MOST_SETS
    one_table = True
    evens = False  # The faster racer takes the very sets that the slower one is about to find.

    def aim(self, mode: Mode) -> str:
        if mode == "puzzle":
            return _first_or(f"These cards hide {PUZZLE_SETS} sets. Whoever finds most wins.")
        return _first_or("Take sets before the others do. Most sets wins.")


class TeamTables(Format):
    title = "Team tables"
    summary = "Each team shares a table, and races the other teams on the same deal."
    partners = True
    evens = False


class Together(TeamTables):
    title = "Together"
    summary = "Up to six people clear one table as one side. Nobody loses."
    finish_line = "{goal, plural, =0{Whole deal} one{# set} other{# sets}}"
    ranks = False

    def aim(self, mode: Mode) -> str:
        whole = f"Find all {PUZZLE_SETS} sets" if mode == "puzzle" else "Clear the table"
        some = "one{Find # set together.} other{Find # sets together.}"
        return "{goal, plural, =0{" + whole + " together.} " + some + "}"


FORMATS: Final[dict[FormatName, Format]] = {
    "own": OwnTable(),
    "same": SameTables(),
    "one": OneTable(),
    "together": Together(),
    "teams": TeamTables(),
}
