"""When `decide` reuses a deadline. `Stage` checks on every input that the result is right."""

from attrmatch_shared.protocol.requests import Claim
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.inputs import Context
from attrmatch_shared.rooms.scheduler import next_deadline
from tests.rooms.stage import race


def after_a_set(stage, known):
    act = stage.act(1, Claim, stage.table(1).open_sets()[0])
    return decide(stage.room, act, Context(stage.now, "", {}, deadline=known))


def test_an_ordinary_set_hands_the_known_deadline_back():
    stage = race()
    assert after_a_set(stage, stage.now + 1).deadline == stage.now + 1


def test_it_is_derived_if_unknown_or_due_or_if_the_set_finishes_a_run():
    stage, sprint = race(), race(goal=1)
    for each, known in ((stage, None), (stage, stage.now), (sprint, sprint.now + 1)):
        decision = after_a_set(each, known)
        assert decision.deadline == next_deadline(decision.room) != known
