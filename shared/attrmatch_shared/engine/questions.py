"""The questions of the ladder and of drills. The same seed gives the same question."""

from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple

from .cards import FEATURES, Card, Cards, Feature, differences, features, find_sets, is_set
from .modes import Mode

_NUMBER, _SHAPE, _COLOR, _FILL = range(4)
_STARTER: Final = (_NUMBER, _SHAPE, _COLOR)
_FULL: Final = (*_STARTER, _FILL)
_COMPLETE: Final = 0  # As a number of cards: two are given, and the third is one of three.


class Step(NamedTuple):
    features: tuple[int, ...]  # Those that vary at all. The first is the one that it teaches.
    cards: int
    differences: tuple[int, int, int]  # Of the set in each of its questions.

    @property
    def mode(self) -> Mode:
        return "full" if _FILL in self.features else "starter"


QUESTIONS_A_STEP: Final = 3
LADDER: Final = (
    Step((_NUMBER, _COLOR), _COMPLETE, (1, 1, 2)),  # Counting to three needs no telling.
    Step((_SHAPE, _COLOR), _COMPLETE, (1, 2, 2)),
    Step((_SHAPE, _COLOR), 4, (1, 1, 2)),
    Step(_STARTER, _COMPLETE, (1, 2, 2)),
    Step(_STARTER, _COMPLETE, (2, 3, 3)),
    Step(_STARTER, 6, (1, 2, 2)),
    Step(_STARTER, 9, (1, 2, 3)),
    Step((_FILL, _COLOR), _COMPLETE, (1, 2, 2)),
    Step(_FULL, _COMPLETE, (2, 3, 4)),
    Step(_FULL, 6, (1, 2, 3)),
    Step(_FULL, 9, (2, 2, 3)),
    Step(_FULL, 12, (2, 3, 4)),
)
_DRILL: Final = (*[_COMPLETE] * 6, 4, 4, 6, 6)
DRILL_LENGTH: Final = len(_DRILL)


class Question(NamedTuple):
    given: Cards  # Two cards of the set, or none.
    choices: Cards
    mode: Mode

    def offers(self, picks: Sequence[Card]) -> bool:
        return len(picks) == len(set(picks) & set(self.choices)) == 3 - len(self.given)

    def is_solved_by(self, picks: Sequence[Card]) -> bool:
        return is_set((*self.given, *picks))


def on_ladder(index: int, seed: str) -> Question:
    random, (number, turn) = Random(seed), divmod(index, QUESTIONS_A_STEP)
    step = LADDER[number]
    order = random.sample(step.features, len(step.features)) if turn else step.features
    set_ = _new_set(order[: step.differences[turn]], step.mode, random)
    if step.cards == _COMPLETE:
        return _completing(set_, step.features, step.mode, random)
    alike = [card for card in range(81) if set(_differing(card, set_[0])) <= set(step.features)]
    return _finding(set_, alike, step.cards, step.mode, random)


def on_feature(feature: Feature, mode: Mode, index: int, seed: str) -> Question:
    """Each wrong card is a right one but for this feature, so nothing else gives it away."""
    random, trained = Random(seed), FEATURES.index(feature)
    others = [each for each in _features_of(mode) if each != trained]
    differing = random.sample(others, random.randint(1, 2)) + [trained] * random.randint(0, 1)
    set_ = _new_set(differing, mode, random)
    if _DRILL[index] == _COMPLETE:
        return _completing(set_, [trained], mode, random)
    near = [each for card in set_ for each in _changed(card, [trained])]
    return _finding(set_, near, _DRILL[index], mode, random)


def on_kind(kind: int, mode: Mode, index: int, seed: str) -> Question:
    """Every set on offer differs in just so many features."""
    random, varying = Random(seed), _features_of(mode)
    while True:
        set_ = _new_set(random.sample(varying, kind), mode, random)
        if _DRILL[index] == _COMPLETE:
            return _completing(set_, varying, mode, random)
        question = _finding(set_, range(3 ** len(varying)), _DRILL[index], mode, random)
        if all(differences(each) == kind for each in find_sets(question.choices)):
            return question


def _features_of(mode: Mode) -> tuple[int, ...]:
    return _STARTER if mode == "starter" else _FULL


def _differing(one: Card, other: Card) -> list[int]:
    return [each for each in _FULL if features(one)[each] != features(other)[each]]


def _changed(card: Card, among: Sequence[int]) -> list[Card]:
    """The cards that differ from this one in just one of these features."""
    return [_moved(card, {feature: by}) for feature in among for by in (1, 2)]


def _moved(card: Card, by: dict[int, int]) -> Card:
    return sum((value + by.get(n, 0)) % 3 * 3**n for n, value in enumerate(features(card)))


def _new_set(differing: Sequence[int], mode: Mode, random: Random) -> Cards:
    first = random.randrange(3 ** len(_features_of(mode)))
    by = {feature: random.randint(1, 2) for feature in differing}
    return first, _moved(first, by), _moved(_moved(first, by), by)


def _completing(set_: Cards, failing: Sequence[int], mode: Mode, random: Random) -> Question:
    """Each wrong choice fails on a single feature, which the check bar can then show."""
    wrong = [card for card in _changed(set_[2], failing) if card not in set_]
    return Question(set_[:2], tuple(random.sample([set_[2], *random.sample(wrong, 2)], 3)), mode)


def _finding(set_: Cards, pool: Sequence[Card], size: int, mode: Mode, random: Random) -> Question:
    others = random.sample([card for card in pool if card not in set_], size - 3)
    return Question((), tuple(random.sample([*set_, *others], size)), mode)
