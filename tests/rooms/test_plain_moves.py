"""Which acts may go round a room's worker. `Stage` checks that those come out the same."""

import pytest

from attrmatch_shared.protocol import requests
from attrmatch_shared.rooms.decide import plain_move
from tests.rooms.stage import a_miss, race, solo


def claim_of(stage, cards=None, **named):
    return stage.act(1, requests.Claim, cards or stage.table(1).open_sets()[0], **named)


def is_plain(stage, act):
    return plain_move(stage.room, act) is not None


@pytest.mark.parametrize("rules", [{}, {"format": "same"}, {"mode": "puzzle"}])
def test_a_set_and_a_miss_on_ones_own_table_are_plain(rules):
    stage = race(**rules)
    stage.wait(5000)
    assert is_plain(stage, claim_of(stage))
    assert is_plain(stage, claim_of(stage, a_miss(stage.table(1).cards)))


@pytest.mark.parametrize("rules", [{"format": "one"}, {"goal": 1}])
def test_a_set_that_concerns_the_rivals_is_not(rules):
    stage = race(**rules)
    stage.wait(5000)
    assert not is_plain(stage, claim_of(stage))


def test_nor_is_the_tap_that_starts_a_clock():
    stage = solo()
    assert not is_plain(stage, claim_of(stage))


def test_nor_is_a_claim_that_is_early_refused_or_sent_again():
    stage = race(mode="puzzle", hints=True)
    cards = stage.table(1).open_sets()[0]
    stage.claim(1, cards, seq=50)
    stage.wait(5000)
    assert not is_plain(stage, claim_of(stage, seq=50))
    assert not is_plain(stage, claim_of(stage, cards, seq=51))
    assert not is_plain(stage, claim_of(stage, (cards[0],) * 3, seq=51))
    assert not is_plain(stage, stage.act(1, requests.Hint, seq=51))
    stage.claim(1, a_miss(stage.table(1).cards), seq=51)
    assert not is_plain(stage, claim_of(stage, seq=52))
