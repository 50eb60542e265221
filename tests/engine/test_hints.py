from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.engine.hints import give_hint
from attrmatch_shared.engine.table import Table

# Its sets are (0, 1, 2) and (0, 3, 6). Card 40 is in none.
TABLE = Table((0, 1, 2, 3, 6, 40), 6)


def presses(*picks, table=TABLE):
    clue, told = None, []
    for each in picks:
        outcome, clue = give_hint(table, clue, each)
        told.append((outcome, clue.lit if clue else ()))
    return told


def test_two_presses_light_two_cards_of_one_set_and_a_third_tells_nothing():
    assert presses((), (), ()) == [("lit", (0,)), ("lit", (0, 1)), ("nothing_new", (0, 1))]


def test_a_hint_builds_on_a_pick_and_leaves_the_third_card():
    assert presses((6,), (6,), (6,)) == [("lit", (0,)), ("on_track", (0,)), ("nothing_new", (0,))]


def test_two_good_picks_are_only_said_to_be_on_track():
    assert presses((3, 6)) == [("on_track", ())]


def test_unpicking_a_card_does_not_buy_the_third():
    assert presses((6,), ()) == [("lit", (0,)), ("lit", (0, 6))]


def test_picks_in_no_set_are_wrong():
    assert presses((40,), (1, 3)) == [("wrong_picks", ()), ("wrong_picks", ())]


def test_a_puzzle_hint_ignores_sets_already_found():
    table = Table(TABLE.cards, 6, found=((0, 1, 2),))
    assert presses((1,), (), (), table=table) == [
        ("wrong_picks", ()),
        ("lit", (0,)),
        ("lit", (0, 3)),
    ]


@given(st.lists(st.lists(st.integers(0, 11), max_size=2, unique=True), max_size=8))
def test_no_hint_completes_a_trio_or_points_outside_a_set(sequence):
    table, clue = Table(tuple(range(12)), 12), None
    for picks in sequence:
        was_lit = set(clue.lit) if clue else set()
        outcome, clue = give_hint(table, clue, tuple(picks))
        in_a_set = any(set(picks) <= set(cards) for cards in table.open_sets())
        assert (outcome != "wrong_picks") == in_a_set
        if in_a_set:
            assert clue.target in table.open_sets()
            assert {*picks, *clue.lit} <= set(clue.target)
            assert len(clue.lit) <= 2
            assert outcome == "lit" or set(clue.lit) <= was_lit
            assert outcome != "lit" or len({*picks, *clue.lit}) <= 2
