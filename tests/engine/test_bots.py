from collections import defaultdict
from functools import cache
from statistics import mean

import pytest
from msgspec.structs import replace

from attrmatch_shared.engine.bots import plan_move
from attrmatch_shared.engine.cards import differences, is_set
from attrmatch_shared.engine.codes import new_deal_code
from attrmatch_shared.engine.race import RaceConfig, Run, new_race, play
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.table import Table

LEVELS = ("easy", "medium", "hard")


def race_for(level, number):
    config = RaceConfig(
        f"race {number}", new_deal_code("full", number), Rules("full", "own", 0, False)
    )
    return new_race(config, [Run(1, "bot", level)], 0)


@cache
def runs_of(level):
    runs = []
    for number in range(20):
        race = race_for(level, number)
        while race.racing:
            table, run = race.table_of(1), race.runs[1]
            move = plan_move(race, run, 0)
            assert table.holds(move.cards)
            assert len(set(move.cards)) == 3
            assert is_set(move.cards) == (move.kind == "set")
            assert move.at > max(run.ready_at, table.face_up_at(move.cards))
            race = play(race, 1, move)
        runs.append(race.runs[1])
    return runs


@pytest.mark.parametrize(
    ("level", "fastest", "slowest"), [("easy", 20, 35), ("medium", 8, 15), ("hard", 3, 6)]
)
def test_seconds_a_set_go_from_a_childs_to_an_experts(level, fastest, slowest):
    assert fastest < mean(run.time / len(run.times) for run in runs_of(level)) / 1000 < slowest


def test_every_level_misses_and_better_bots_miss_less():
    easy, medium, hard = (sum(run.misses for run in runs_of(level)) for level in LEVELS)
    assert easy > medium > hard > 0


def test_harder_sets_take_longer():
    took = defaultdict(list)
    for cards in ((0, 1, 2), (0, 4, 8), (0, 13, 26), (0, 40, 80)):
        for number in range(100):
            race = replace(race_for("medium", number), tables={1: Table(cards, 3)})
            took[differences(cards)].append(plan_move(race, race.runs[1], 0).at)
    assert mean(took[1]) < mean(took[2]) < mean(took[3]) < mean(took[4])


def test_any_node_plans_the_same_move_but_two_bots_differ():
    race = new_race(race_for("hard", 1).config, [Run(n, "bot", "hard") for n in (1, 2)], 0)
    assert plan_move(race, race.runs[1], 0) == plan_move(race, race.runs[1], 0)
    assert plan_move(race, race.runs[1], 0).at != plan_move(race, race.runs[2], 0).at
