"""Lag credit. `round_trips` is what the server measured, and may differ from the truth."""

import pytest

from attrmatch_shared.protocol.requests import Begin, Claim
from tests.rooms.stage import FULL, a_miss, race, solo

THINKING = 900


def scripted_time(true_delay, measured_delay):
    """A racer who misses before every third set, and taps a fixed time after seeing the cards."""
    stage = race(1, deal=FULL)
    stage.round_trips[1] = 2 * measured_delay
    sees_at, taps = stage.race.starts_at, 0
    while stage.race.is_racing(1):
        taps += 1
        tapped_at = sees_at + THINKING
        stage.wait_until(tapped_at + true_delay)
        table = stage.table(1)
        outcome = stage.claim(1, a_miss(table.cards) if taps % 4 == 0 else None)
        table = stage.table(1)
        # As the browser does: after its own beat or cooldown, the server's, and the answer.
        own_wait = tapped_at + (800 if outcome == "miss" else 300)
        servers_wait = max(stage.race.runs[1].ready_at, table.face_up_at(table.cards))
        sees_at = max(own_wait, servers_wait, stage.now + true_delay)
    return stage.race.runs[1].time


@pytest.mark.parametrize("delay", [1, 50, 100, 150])
def test_a_round_trip_up_to_300_ms_costs_nothing_over_a_whole_deck(delay):
    assert scripted_time(delay, delay) == scripted_time(0, 0)


def test_a_slower_line_does_cost():
    assert scripted_time(200, 200) > scripted_time(0, 0) + 1000


@pytest.mark.parametrize("measured", [150, 5000])
def test_a_move_is_never_dated_more_than_the_cap_before_it_arrived(measured):
    stage = race(1, deal=FULL)
    stage.round_trips[1] = 2 * measured
    stage.finish(1, pace=2000)
    run = stage.race.runs[1]
    assert run.times == tuple(2000 * count - 150 for count in range(1, len(run.times) + 1))


def test_stalling_pongs_gains_the_cap_once_and_not_at_every_set():
    stage = race(2, format="same", goal=20)
    stage.round_trips[2] = 60_000
    while stage.race.is_racing(1):
        stage.wait(300 + THINKING)
        stage.claim(1)
        stage.claim(2)
    assert stage.race.runs[1].time - stage.race.runs[2].time == 150


def test_credit_never_dates_a_move_before_its_cards_turned_up():
    stage = race(1, format="same", goal=5)
    stage.round_trips[1] = 300
    stage.finish(1, pace=0)
    assert stage.race.runs[1].times == (0, 300, 600, 900, 1200)


def test_the_solo_stopwatch_is_credited_at_both_ends():
    stage = solo()
    stage.round_trips[1] = 200
    stage.send(1, Begin)
    stage.wait(4000)
    stage.claim(1)
    assert stage.race.runs[1].times == (4000,)


def test_a_place_is_announced_only_when_no_credit_can_change_it():
    stage = race(3, goal=1)
    stage.round_trips[2] = 300
    stage.wait(5000)
    stage.claim(1)
    stage.wait(149)
    assert stage.seen_by().runs[1].place is None
    stage.claim(2)
    stage.wait(51)
    assert stage.places() == {1: 2, 2: 1, 3: None}
    assert stage.race.ended_at is None


def test_a_claim_that_was_stuck_in_a_queue_cannot_overturn_an_announced_place():
    stage = race(2, goal=1)
    stage.wait(5000)
    stuck = stage.act(2, Claim, stage.table(2).open_sets()[0])
    stage.wait(10)
    stage.claim(1)
    stage.wait(200)
    assert stage.places() == {1: 1, 2: None}
    stage.bring(stuck)
    assert stage.places() == {1: 1, 2: 2}
