"""How long each set took to find."""

from collections.abc import Collection
from typing import Final

from .cards import Cards
from .formats import FORMATS
from .race import Run
from .rules import Rules
from .timing import MINUTE, Millis

LONGEST_LOOK: Final = 10 * MINUTE
"""A find that took longer had a break in it, and says nothing of how hard the set was."""


def table_mates(run: Run, runs: Collection[Run], rules: Rules) -> list[Run]:
    """The run itself, with its partners or the rivals who took sets from its table."""
    if run.side:
        return [each for each in runs if each.side == run.side]
    if not FORMATS[rules.format].one_table:
        return [run]
    return [each for each in runs if each.times or each is run]


def finds(run: Run, runs: Collection[Run], rules: Rules) -> list[tuple[Cards, Millis]]:
    """Each set that a run took, timed from its start or the set before on the same table.

    A partner has none, since the last tap says nothing of who did the looking.
    """
    if not run.times or run.side:
        return []
    on_table = sorted([time for mate in table_mates(run, runs, rules) for time in mate.times])
    # Reversed, so that of two sets at one moment the first gets the wait.
    previous = dict(zip(reversed(on_table), reversed([0, *on_table[:-1]]), strict=True))
    sets = [move.cards for move in run.moves if move.kind == "set"]
    return [
        (cards, time - max(previous.pop(time, time), run.terms.start))
        for cards, time in zip(sets, run.times, strict=True)
    ]
