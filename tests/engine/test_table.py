from itertools import pairwise
from math import sqrt
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attrmatch_shared.engine.cards import find_sets, has_set
from attrmatch_shared.engine.codes import new_deal_code
from attrmatch_shared.engine.deals import deck_of
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.table import FaceDown, Table, open_table, take_set

# The largest tables that hold no set.
SET_FREE = {
    "full": (27, 54, 9, 18, 66, 48, 69, 51, 64, 46, 40, 76, 43, 79, 65, 47, 41, 77, 44, 80),
    "starter": (0, 12, 15, 10, 22, 25, 11, 23, 26),
}


def stacked(mode, top):
    return (*top, *(card for card in range(MODES[mode].deck_size) if card not in top))


def game(mode, deck, dice):
    """Each table of a game that takes sets at random."""
    table = open_table(mode, deck, 0)
    yield table
    while not table.exhausted:
        table = take_set(mode, deck, table, dice.choice(table.open_sets()), 10_000 * table.taken)
        yield table


@pytest.mark.parametrize(("mode", "size"), [("full", 20), ("starter", 9)])
def test_no_card_can_join_the_largest_set_free_table(mode, size):
    cards = SET_FREE[mode]
    assert len(set(cards)) == size
    assert not has_set(cards)
    assert all(has_set((*cards, card)) for card in stacked(mode, cards)[size:])


@pytest.mark.parametrize(
    ("mode", "size", "turn_ups"),
    [("full", 21, [1700, 2400, 3100]), ("starter", 12, [1700])],
)
def test_an_opening_table_grows_scan_by_scan_until_it_holds_a_set(mode, size, turn_ups):
    deck = stacked(mode, SET_FREE[mode])
    table = open_table(mode, deck, 1000)
    assert table.cards == deck[:size]
    assert [down.until for down in table.face_down] == sorted(turn_ups * 3)
    assert all(down.extra for down in table.face_down)
    after = take_set(mode, deck, table, table.open_sets()[0], 9000)
    assert after.cards[: size - 3] != table.cards[: size - 3]
    assert all(down.extra for down in after.face_down)


def test_fresh_cards_slide_into_the_gaps_and_turn_up_one_beat_later():
    deck = tuple(range(81))
    table = take_set("full", deck, open_table("full", deck, 0), (0, 4, 8), 5000)
    assert table.cards == (12, 1, 2, 3, 13, 5, 6, 7, 14, 9, 10, 11)
    assert table.face_down == (FaceDown(12, 5300), FaceDown(13, 5300), FaceDown(14, 5300))


@pytest.mark.parametrize(
    ("taken", "left"),
    [
        ((0, 4, 8), (12, 1, 2, 3, 13, 5, 6, 7, 14, 9, 10, 11)),
        ((12, 13, 14), tuple(range(12))),
        ((1, 7, 13), (0, 12, 2, 3, 4, 5, 6, 14, 8, 9, 10, 11)),
    ],
)
def test_on_a_large_table_the_last_cards_fill_the_gaps(taken, left):
    table = take_set("full", tuple(range(81)), Table(tuple(range(15)), 15), taken, 0)
    assert (table.cards, table.drawn, table.face_down) == (left, 15, ())


def test_extra_cards_come_one_scan_after_the_beat():
    free = SET_FREE["full"]
    deck = stacked("full", (0, 1, 2, *free))
    table = take_set("full", deck, open_table("full", deck, 0), (0, 1, 2), 0)
    assert [down.until for down in table.face_down] == sorted([300, 1000, 1700, 2400] * 3)


@settings(max_examples=60)
@given(st.sampled_from(["starter", "full"]), st.integers(0, 2**64))
def test_whole_games_keep_the_rules(mode, bits):
    deck, rules = deck_of(new_deal_code(mode, bits)), MODES[mode]
    tables = list(game(mode, deck, Random(bits)))
    for before, after in pairwise(tables):
        stayed = set(before.cards[:-3]) & set(after.cards)
        assert all(after.cards.index(card) == before.cards.index(card) for card in stayed)
        assert set(after.cards) - set(before.cards) == set(deck[before.drawn : after.drawn])
        assert len(after.cards) == len(set(after.cards)) == after.drawn - 3 * after.taken
        assert len(after.cards) >= rules.table_size or after.drawn == len(deck)
        if any(down.extra for down in after.face_down if down.card not in before.cards):
            assert not has_set(after.cards[:-3])
    last = tables[-1]
    assert last.drawn == len(deck)
    assert not has_set(last.cards)
    assert len(last.cards) != 3
    assert last.taken >= rules.sure_sets


@settings(max_examples=15)
@given(st.integers(0, 2**64))
def test_a_puzzle_keeps_its_cards_until_all_six_sets_are_found(bits):
    deck = deck_of(new_deal_code("puzzle", bits))
    tables = list(game("puzzle", deck, Random(bits)))
    assert len(tables) == 7
    assert {table.cards for table in tables} == {deck}
    assert sorted(tables[-1].found) == find_sets(deck)


def test_simulated_games_match_henrik_warnes_ten_million():
    """henrikwarne.com/2011/09/30/10-million-set-games-random-sets"""
    games, dice = 4000, Random(1)
    never_15 = cleared = 0
    for bits in range(games):
        tables = list(game("full", deck_of(new_deal_code("full", bits)), dice))
        never_15 += max(len(table.cards) for table in tables) == 12
        cleared += not tables[-1].cards
        assert len(tables[-1].cards) != 3
    for seen, known in ((never_15, 0.314), (cleared, 0.012)):
        three_standard_errors = 3 * sqrt(known * (1 - known) / games)
        assert seen / games == pytest.approx(known, abs=three_standard_errors)
