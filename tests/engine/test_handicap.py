"""Targets, and a short run of `bench.fairness`, which has the full figures."""

from itertools import islice
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from attrmatch_shared.engine.handicap import targets
from attrmatch_shared.engine.pace import PaceEstimate
from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.results import results
from attrmatch_shared.engine.rules import LENGTHS, Rules, longest_target, why_unplayable
from attrmatch_shared.engine.terms import Terms
from bench.fairness import PAIRS, Player, against_matched, evened, win_rate

EVENED = [
    rules
    for mode in ("starter", "full", "puzzle")
    for format_ in ("own", "same")
    for goal, seconds in [(0, 0), (1, 0), (5, 0), (20, 0), *((0, each) for each in LENGTHS)]
    if why_unplayable(rules := Rules(mode, format_, goal, False, seconds, evened=True)) is None
]


def paced(*seconds):
    return {
        seat: each and PaceEstimate(100, round(1000 * each)) for seat, each in enumerate(seconds)
    }


def targets_of(rules, *seconds, by_hand=None):
    return list(targets(rules, paced(*seconds), by_hand or {}).values())


def test_targets_follow_pace_and_stray_from_the_finish_line_only_to_fit():
    assert targets_of(evened("full", 6), 10, 30) == [6, 2]
    assert targets_of(evened("full", 5), 10, 11) == [5, 5]
    assert targets_of(evened("full", 5), 4, 40) == [9, 1]
    assert targets_of(evened("full", seconds=120), 4, 12) == [31, 10]


def test_with_no_history_a_racer_starts_level_with_the_middle_of_the_field():
    assert targets_of(evened("full", 5), None, None) == [5, 5]
    assert targets_of(evened("full", 5), 4, None) == [5, 5]
    assert targets_of(evened("full", 6), 10, 20, 30, None) == [6, 3, 2, 3]
    assert targets(evened("full"), {}, {}) == {}


def test_a_target_set_by_hand_stands_and_moves_no_other():
    assert targets_of(evened("full", 6), 10, 30, by_hand={0: 12}) == [12, 2]


@settings(max_examples=150)
@given(st.sampled_from(EVENED), st.lists(st.floats(0.01, 1000), min_size=1, max_size=12))
def test_every_target_can_be_played_and_nobody_slower_has_further_to_go(rules, seconds):
    found = targets_of(rules, *sorted(seconds))
    assert found == sorted(found, reverse=True)
    assert 1 <= found[-1] <= found[0] <= longest_target(rules)


@pytest.mark.parametrize(
    ("ahead", "behind"), [((599, 600), (598, 599)), ((4, 3), (5, 4)), ((1, 29), (1, 30))]
)
def test_shares_of_different_targets_rank_exactly(ahead, behind):
    runs = [
        Run(seat, times=(1000 - seat,) * sets, terms=Terms(target))
        for seat, (sets, target) in enumerate((ahead, behind))
    ]
    assert [each.place for each in results(runs, evened("full", seconds=300)).values()] == [1, 2]


@pytest.mark.parametrize(
    "rules", [evened("full"), evened("starter"), evened("full", seconds=60)], ids=str
)
@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_the_slower_of_two_wins_about_half(rules, pair):
    assert 0.38 <= win_rate(rules, [*map(Player, pair)], 150) <= 0.62


def test_so_does_an_erratic_one_but_not_without_evening_or_on_one_table():
    rules, field = evened("full"), [Player("easy", erratic=True), Player("medium")]
    assert 0.35 <= win_rate(rules, field, 150) <= 0.65
    assert win_rate(replace(rules, evened=False), field, 40) < 0.15
    assert win_rate(replace(rules, format="one"), [Player("easy"), Player("hard")], 40) < 0.15


def test_a_beginner_beats_three_matched_bots_now_and_then():
    rules, beginner = replace(evened("full"), evened=False), Player("easy", lambda _: 2)
    assert 0.1 < mean(islice(against_matched(rules, beginner, 3), 80)) < 0.4
