"""What a press of Hint tells."""

from .cards import Cards
from .stored import Stored
from .table import Table
from .types import HintOutcome


class Clue(Stored, frozen=True):
    """What a racer has been told about one set."""

    target: Cards
    lit: Cards = ()
    built_on: Cards = ()  # Picks from which a hint went on, which the racer can trust.
    assured: Cards = ()  # Picks that were said to be on track.


def give_hint(table: Table, clue: Clue | None, picks: Cards) -> tuple[HintOutcome, Clue | None]:
    """The answer to a press, and what the racer knows after it."""
    picked = set(picks)
    candidates = [cards for cards in table.open_sets() if picked.issubset(cards)]
    if not candidates:
        return "wrong_picks", clue
    if clue is None or clue.target not in candidates:
        clue = _retargeted(clue, candidates, picked)

    trusted = tuple(sorted(picked.union(clue.built_on)))
    shown = picked.union(clue.lit)
    if len(shown) < 2:
        # A trusted card goes first, or unpicking it would buy the third card.
        card = max((card for card in clue.target if card not in shown), key=trusted.__contains__)
        return "lit", Clue(clue.target, (*clue.lit, card), trusted, clue.assured)
    if picked.issubset(clue.lit + clue.assured):
        return "nothing_new", clue
    return "on_track", Clue(clue.target, clue.lit, trusted, tuple(sorted({*picks, *clue.assured})))


def _retargeted(clue: Clue | None, candidates: list[Cards], picked: set[int]) -> Clue:
    """A clue about one of the candidates, keeping a lit card unless it completes the trio."""
    was_lit = set(clue.lit if clue else ())
    target = max(candidates, key=lambda cards: len(was_lit.intersection(cards)))
    kept = was_lit.intersection(target)
    return Clue(target, tuple(sorted(kept)) if len(picked | kept) < 3 else ())
