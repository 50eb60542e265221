"""What a run says of a player's pace, and how far it may move it."""

from itertools import accumulate

import pytest
from msgspec.structs import replace

from attrmatch_shared.engine.bots import PACES
from attrmatch_shared.engine.pace import Sample, add, of_bot, per_set, sample_of
from attrmatch_shared.engine.race import Move, RaceConfig, Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.terms import Terms
from bench.fairness import LEVELS, bot_pace

RIVAL = Run(2)
SETTLED = of_bot("medium", "full")
USUAL = per_set(SETTLED)


def run_with(*seconds, seat=1, start=0, **fields):
    times = tuple(accumulate((1000 * each for each in seconds), initial=start))[1:]
    moves = tuple(Move("set", time) for time in times)
    return Run(seat, moves=moves, times=times, terms=Terms(start=start), **fields)


def sample(run, lasted=0, rivals=(RIVAL,), format_="own", mode="full", solo=False):
    config = RaceConfig("id", "deal", Rules(mode, format_, 0, True), from_first_tap=solo)
    return sample_of(run, config, 0, 1000 * lasted or run.times[-1], [run, *rivals])


def seconds_a_set(*args, **named):
    return per_set(add(None, sample(*args, **named))) / 1000


def test_a_pace_is_the_mean_time_a_set_from_ones_own_start():
    assert seconds_a_set(run_with(4, 14, 12)) == 10
    assert seconds_a_set(run_with(4, 14, 12, start=50_000)) == 10


def test_the_look_that_the_end_cuts_short_counts():
    assert seconds_a_set(run_with(10), lasted=80) > 50
    assert seconds_a_set(run_with(), lasted=80) == 80


@pytest.mark.parametrize(
    ("run", "lasted", "rivals"),
    [
        (run_with(), 5, [RIVAL]),
        (run_with(), 80, []),
        (Run(1, moves=(Move("gave_up", 70_000),), status="gave_up"), 80, [RIVAL]),
        (run_with(), 3600, [RIVAL]),
    ],
    ids=["stopped at once", "alone", "left", "away for an hour"],
)
def test_someone_who_never_played_has_no_sample(run, lasted, rivals):
    assert sample(run, lasted, rivals) is None


def test_touching_nothing_for_far_longer_than_ones_pace_changes_nothing():
    assert add(SETTLED, sample(run_with(), lasted=120)) == SETTLED
    tried = replace(run_with(), moves=(Move("miss", 9000),), misses=1)
    assert per_set(add(SETTLED, sample(tried, lasted=120))) > USUAL


def test_a_break_is_left_out_and_a_distraction_is_cut_short():
    assert seconds_a_set(run_with(10, 10, 3600, 10), lasted=7 * 86400) == 10
    assert seconds_a_set(run_with(5, 5, 5, 5, 240)) == 12


def test_a_solo_rounds_first_look_began_before_its_clock():
    assert seconds_a_set(run_with(1, 10, 10), rivals=(), solo=True) == 10
    assert sample(run_with(1), lasted=3, rivals=(), solo=True) is None


def test_a_hint_taken_alone_counts_for_the_wait_that_it_has_in_a_race():
    hinted = run_with(3, 3, 3, hints=3)
    assert (seconds_a_set(hinted, rivals=()), seconds_a_set(hinted)) == (15, 3)


def test_a_shared_table_counts_for_little_and_being_beaten_for_less_than_a_whole_look():
    mine, theirs = run_with(8, 16, 16, 16), run_with(16, 16, 16, 16, seat=2)
    shared = sample(mine, 64, [theirs], "one")
    assert shared.sets < sample(mine, 64).sets / 3
    assert 8000 < per_set(add(None, shared)) < 14_000
    assert sample(run_with(), 64, [theirs], "one") is None


def test_a_puzzles_first_sets_are_the_quick_ones():
    assert seconds_a_set(run_with(10, 10), mode="puzzle") > 14
    assert seconds_a_set(run_with(*[10] * 6), mode="puzzle") == 10


@pytest.mark.parametrize("sets", [1, 5, 25])
def test_one_thrown_race_moves_a_settled_pace_by_six_percent_at_most(sets):
    thrown = Sample(100 * sets, 8 * USUAL * sets)
    assert USUAL < per_set(add(SETTLED, thrown)) <= 1.06 * USUAL


def test_a_far_faster_run_is_luck_once_and_the_truth_twice():
    fast = Sample(500, 5 * 2000)
    once = add(SETTLED, fast)
    assert per_set(once) > 0.9 * USUAL
    assert per_set(add(once, fast)) == 2000


def test_a_thrown_first_race_is_forgotten_after_the_next():
    assert per_set(add(add(None, Sample(100, 80_000)), Sample(100, 5000))) == 5000


@pytest.mark.parametrize("mode", PACES)
def test_bots_show_the_pace_that_is_stated_for_them(mode):
    for level in LEVELS:
        assert bot_pace(level, mode, 25) == pytest.approx(PACES[mode][level], rel=0.12)
    for pace in (2000, 60_000):
        assert bot_pace("matched", mode, 25, pace) == pytest.approx(pace, rel=0.12)
