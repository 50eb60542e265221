from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.results import progress, results
from attrmatch_shared.engine.rules import Rules

RULES = Rules("full", "own", 0, False)
RANKED = [
    Run(1, times=(5, 100), status="finished", misses=9),
    Run(2, times=(1, 2, 3, 101), status="finished"),
    Run(3, times=(1, 2, 3, 4, 90), status="gave_up"),
    Run(4, times=(1, 50), misses=3),
    Run(5, times=(1, 51), hints=5),
    Run(6, times=(2, 51), misses=1),
    Run(7, times=(3, 51), misses=1, hints=1),
    Run(8),
]


def places(runs, rules):
    return {seat: result.place for seat, result in results(runs, rules).items()}


def test_finishers_go_by_time_and_the_rest_by_sets_then_time_then_misses_then_hints():
    assert places(RANKED[::-1], RULES) == {seat: seat for seat in range(1, 9)}


def test_racers_level_on_everything_share_a_place():
    level = [Run(seat, times=(7,), status="finished") for seat in (1, 2)]
    assert places([*level, Run(3)], RULES) == {1: 1, 2: 1, 3: 3}


def test_progress_is_the_share_of_the_deal_cleared_or_of_the_goal():
    three = Run(1, times=(1, 2, 3))
    assert progress(three, Rules("full", "own", 0, False)) == 111
    assert progress(three, Rules("starter", "own", 0, False)) == 333
    assert progress(three, Rules("puzzle", "own", 0, False)) == 500
    assert progress(three, Rules("full", "own", 5, False)) == 600
    assert progress(RANKED[0], Rules("full", "own", 0, False)) == 1000
