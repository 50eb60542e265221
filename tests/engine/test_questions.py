from itertools import combinations, product

import pytest

from attrmatch_shared.engine import questions
from attrmatch_shared.engine.cards import FEATURES, compare, differences, features, find_sets
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.questions import DRILL_LENGTH, LADDER, QUESTIONS_A_STEP

SEEDS = [str(number) for number in range(30)]


def answers(question):
    cards = (*question.given, *question.choices)
    assert len(set(cards)) == len(cards)
    assert max(cards) < MODES[question.mode].deck_size
    options = combinations(question.choices, 3 - len(question.given))
    found = [(*question.given, *picks) for picks in options if question.is_solved_by(picks)]
    assert len(found) == 1 if question.given else found
    return found


def varying(question):
    columns = zip(*map(features, (*question.given, *question.choices)), strict=True)
    return sum(len(set(column)) > 1 for column in columns)


def test_the_ladder_climbs_from_two_features_to_a_table_of_each_mode():
    shapes = []
    for index in range(len(LADDER) * QUESTIONS_A_STEP):
        asked = [questions.on_ladder(index, seed) for seed in SEEDS]
        assert all(map(answers, asked))
        assert len(set(asked)) > 25
        shapes.append((max(map(varying, asked)), len(asked[0].choices)))
    assert shapes[::QUESTIONS_A_STEP] == [
        *((2, 3), (2, 3), (2, 4), (3, 3), (3, 3), (3, 6), (3, MODES["starter"].table_size)),
        *((2, 3), (4, 3), (4, 6), (4, 9), (4, MODES["full"].table_size)),
    ]


@pytest.mark.parametrize("feature", FEATURES)
def test_only_the_drilled_feature_tells_right_from_wrong(feature):
    trained, likenesses = FEATURES.index(feature), set()
    modes = ["full"] if feature == "fill" else ["starter", "full"]
    for mode, index, seed in product(modes, range(DRILL_LENGTH), SEEDS):
        question = questions.on_feature(feature, mode, index, seed)
        likenesses |= {compare(each)[trained] for each in answers(question)}
        cards = (*question.given, *question.choices)
        others = {features(card)[:trained] + features(card)[trained + 1 :] for card in cards}
        assert len(others) == 3
    assert likenesses == {"same", "different"}


def test_a_drill_for_a_kind_of_set_holds_no_other():
    kinds = [*product(["starter"], (1, 2, 3)), *product(["full"], (1, 2, 3, 4))]
    for (mode, kind), index, seed in product(kinds, range(DRILL_LENGTH), SEEDS):
        question = questions.on_kind(kind, mode, index, seed)
        sets = find_sets((*question.given, *question.choices)) if not question.given else []
        assert {differences(each) for each in (*answers(question), *sets)} == {kind}
