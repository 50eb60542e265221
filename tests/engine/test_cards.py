from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.engine.cards import (
    card_name,
    compare,
    differences,
    features,
    find_sets,
    has_set,
    is_set,
)


def by_the_rules(cards):
    return all(len(set(values)) != 2 for values in zip(*map(features, cards), strict=True))


def test_every_triple_is_judged_by_the_rules():
    for cards in combinations(range(81), 3):
        assert is_set(cards) == by_the_rules(cards), cards


def test_known_counts_of_sets():
    assert len(find_sets(range(81))) == 1080
    assert len(find_sets(range(27))) == 117
    assert Counter(map(differences, find_sets(range(81)))) == {1: 108, 2: 324, 3: 432, 4: 216}


def test_any_two_cards_have_exactly_one_partner():
    pairs = Counter(pair for cards in find_sets(range(81)) for pair in combinations(cards, 2))
    assert pairs == dict.fromkeys(combinations(range(81), 2), 1)


def test_a_repeated_card_makes_no_set():
    assert not is_set((5, 5, 5))
    assert not is_set((5, 5, 7))


def test_cards_have_their_public_names():
    assert card_name(0) == "1 blue solid circle"
    assert card_name(40) == "2 orange dotted triangles"
    assert card_name(80) == "3 ink hollow squares"
    assert len({card_name(card) for card in range(81)}) == 81
    assert all("solid" in card_name(card) for card in range(27))


def test_compare_goes_feature_by_feature():
    assert compare((0, 1, 5)) == ("different", "mixed", "same", "same")


@given(st.lists(st.integers(0, 80), unique=True, max_size=16))
def test_searching_agrees_with_trying_every_triple(cards):
    expected = list(filter(by_the_rules, combinations(sorted(cards), 3)))
    assert find_sets(cards) == expected
    assert has_set(cards) == bool(expected)
