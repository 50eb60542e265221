"""Cards, and what makes three of them a set.

A card is a number from 0 to 80 whose base-3 digits, lowest first, are its number, shape, color
and fill. The 27 Starter cards are the solid ones, 0 to 26.
"""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from operator import ne
from typing import Final, Literal, TypeAlias

Card: TypeAlias = int
Cards: TypeAlias = tuple[Card, ...]
Likeness: TypeAlias = Literal["same", "different", "mixed"]
Feature: TypeAlias = Literal["number", "shape", "color", "fill"]

FEATURES: Final[tuple[Feature, ...]] = ("number", "shape", "color", "fill")
SHAPES: Final = ("circle", "triangle", "square")
COLORS: Final = ("blue", "orange", "ink")
FILLS: Final = ("solid", "dotted", "hollow")

_PLACES: Final = (1, 3, 9, 27)
_FEATURES: Final = tuple(tuple(card // place % 3 for place in _PLACES) for card in range(81))
_LIKENESS: Final[tuple[Likeness, ...]] = ("same", "mixed", "different")

# Digits are all alike or all different exactly when they sum to a multiple of three.
_PARTNERS: Final = tuple(
    bytes(sum(-(a // place + b // place) % 3 * place for place in _PLACES) for b in range(81))
    for a in range(81)
)
_TO_PARTNERS: Final = tuple(row.ljust(256) for row in _PARTNERS)  # As `bytes.translate` needs.


def features(card: Card) -> tuple[int, ...]:
    """Number, shape, color and fill, each as 0, 1 or 2."""
    return _FEATURES[card]


def card_name(card: Card) -> str:
    """The card in words, such as `2 orange dotted triangles`."""
    number, shape, color, fill = features(card)
    return f"{number + 1} {COLORS[color]} {FILLS[fill]} {SHAPES[shape]}{'s' if number else ''}"


def compare(cards: Sequence[Card]) -> tuple[Likeness, ...]:
    """How three cards compare on each feature. One `mixed` spoils the set."""
    columns = zip(*map(features, cards), strict=True)
    return tuple(_LIKENESS[len(set(column)) - 1] for column in columns)


def is_set(cards: Sequence[Card]) -> bool:
    """Whether these three cards form a set."""
    a, b, c = cards
    return a != b and _PARTNERS[a][b] == c


def spoilers(cards: Sequence[Card]) -> int:
    """The features that keep three cards from being a set, as bits, with number the lowest."""
    a, b, c = cards
    return sum(compress((1, 2, 4, 8), map(ne, _FEATURES[_PARTNERS[a][b]], _FEATURES[c])))


@cache  # There are only 1,080 sets.
def differences(cards: Cards) -> int:
    """On how many features a set's cards differ, 1 to 4. More is harder to spot."""
    return sum(map(ne, _FEATURES[cards[0]], _FEATURES[cards[1]]))


def find_sets(cards: Sequence[Card]) -> list[Cards]:
    """Every set among the cards, each in ascending order."""
    ordered = sorted(cards)
    present = set(ordered)
    return [
        (a, b, c)
        for index, a in enumerate(ordered, 1)
        for b in ordered[index:]
        if (c := _PARTNERS[a][b]) > b and c in present
    ]


def has_set(cards: Sequence[Card]) -> bool:
    """Like `find_sets`, but stops at the first."""
    present = bytes(cards)
    others = len(present) - 1  # A card is its own partner.
    for card in present:
        absent_partners = present.translate(_TO_PARTNERS[card]).translate(None, present)
        if len(absent_partners) < others:
            return True
    return False
