from random import Random

import pytest

from attrmatch_shared.engine.deals import series_of
from attrmatch_shared.protocol.requests import Claim, Configure, GiveUp
from attrmatch_shared.records.validation import check_room
from tests.rooms.stage import FULL, PUZZLE, STARTER, a_miss, lobby, race, refused


@pytest.mark.parametrize(("deal", "length"), [(STARTER, 5), (FULL, 10), (FULL, 20)])
def test_on_same_tables_any_set_leads_to_the_same_next_table(deal, length):
    stage = race(deal=deal, format="same", goal=length)
    for cards in series_of(deal, length):
        assert stage.table(1).cards == stage.table(2).cards == cards
        stage.claim(1, stage.table(1).open_sets()[0])
        stage.claim(2, stage.table(2).open_sets()[-1])
    assert stage.race.end_reason == "done"


@pytest.mark.parametrize(
    "settings",
    [
        {"format": "same", "mode": "puzzle"},
        {"format": "same", "deal": PUZZLE},
        {"format": "same", "goal": 0},
        {"format": "same", "goal": 7},
        {"mode": "starter", "goal": 7},
        {"mode": "full", "goal": 22},
        {"mode": "starter", "deal": FULL},
    ],
)
def test_combinations_that_make_no_sense_are_refused(settings):
    with refused("bad_settings"):
        lobby(**settings)


def test_the_finish_line_falls_back_to_the_default_of_a_new_format_or_mode():
    stage = lobby(goal=20)
    changes = [{"hints": True}, {"mode": "starter"}, {"format": "same"}, {"format": "own"}]
    goals = []
    for change in changes:
        stage.send(1, Configure, **change)
        goals.append(stage.room.settings.rules.goal)
    assert goals == [20, 0, 10, 0]


@pytest.mark.parametrize("deal", [STARTER, FULL, PUZZLE])
def test_on_one_table_most_sets_wins(deal):
    stage = race(deal=deal, format="one")
    stage.claim(1)
    assert stage.seen_by(2).board.taken.seat == 1
    stage.finish(2)
    assert stage.table(1).exhausted
    assert (stage.race.end_reason, stage.places()) == ("done", {1: 2, 2: 1})


def test_on_one_table_the_first_to_n_ends_it_for_all():
    stage = race(format="one", goal=2)
    stage.finish(2)
    assert (stage.race.end_reason, stage.places()) == ("done", {1: 2, 2: 1})


@pytest.mark.parametrize("deal", [FULL, PUZZLE])
def test_on_a_lan_there_is_no_window_and_being_beaten_is_no_miss(deal):
    stage = race(deal=deal, format="one")
    stage.round_trips |= {1: 2, 2: 12}
    stage.wait(1000)
    cards = stage.table(1).open_sets()[0]
    assert stage.claim(1, cards) == "set"
    assert stage.claim(2, cards, seq=50) == "beaten"
    assert stage.room.receipt(2, 50).by == 1
    assert stage.race.runs[2].moves == ()


def test_a_puzzle_set_that_a_rival_found_long_ago_is_a_repeat():
    stage = race(deal=PUZZLE, format="one")
    cards = stage.table(1).open_sets()[0]
    stage.claim(1, cards)
    stage.wait(2000)
    assert stage.claim(2, cards) == "repeat"


def duel(taps, true_delays, round_trips):
    """Both tap the same set. Returns the stage, and each one's outcome."""
    stage = race(deal=FULL, format="one")
    stage.round_trips |= round_trips
    cards, start = stage.table(1).open_sets()[0], stage.now + 5000
    for seat in sorted(taps, key=lambda seat: taps[seat] + true_delays[seat]):
        stage.wait_until(start + taps[seat] + true_delays[seat])
        stage.claim(seat, cards, seq=50)
    stage.wait(200)
    return stage, {seat: stage.room.receipt(seat, 50).outcome for seat in taps}


@pytest.mark.parametrize("far", [30, 75], ids=["60 ms round trip", "150 ms round trip"])
@pytest.mark.parametrize("earlier", [1, 2], ids=["near taps first", "far taps first"])
def test_whoever_really_tapped_30_ms_earlier_wins_despite_jitter(far, earlier):
    """Each trip of the far client varies by 15 ms either way, so its round trip by 30."""
    dice, wins = Random(far + earlier), 0
    for _ in range(200):
        near_trip, far_trip = dice.randint(0, 3), far + dice.randint(-15, 15)
        pings = sorted(2 * far + dice.randint(-15, 15) + dice.randint(-15, 15) for _ in range(5))
        taps = {earlier: 0, 3 - earlier: 30}
        _, outcomes = duel(taps, {1: near_trip, 2: far_trip}, {1: 3, 2: pings[2]})
        assert sorted(outcomes.values()) == ["beaten", "set"]
        wins += outcomes[earlier] == "set"
    assert wins >= 190


@pytest.mark.parametrize(("later", "outcome"), [(74, "set"), (76, "beaten"), (100, "beaten")])
def test_delaying_pongs_wins_a_duel_only_from_within_75_ms(later, outcome):
    _, outcomes = duel({1: 0, 2: later}, {1: 0, 2: 0}, {1: 0, 2: 60_000})
    assert outcomes[2] == outcome


@pytest.mark.parametrize(("earlier", "outcome"), [(76, "set"), (74, "beaten")])
def test_a_round_trip_of_300_ms_costs_75_ms_in_a_duel(earlier, outcome):
    _, outcomes = duel({1: earlier, 2: 0}, {1: 0, 2: 150}, {1: 0, 2: 300})
    assert outcomes[2] == outcome


def test_every_screen_gets_a_full_beat_before_replacing_cards_turn_up():
    stage, _ = duel({1: 0, 2: 500}, {1: 0, 2: 100}, {1: 0, 2: 200})
    table = stage.table(1)
    verdict_reaches_the_far_screen = table.last_set.at + 85 + 100
    assert table.face_down[0].until == verdict_reaches_the_far_screen + 300


def test_near_simultaneous_claims_on_different_sets_both_score():
    stage = race(deal=PUZZLE, format="one")
    stage.round_trips |= {1: 0, 2: 200}
    stage.wait(1000)
    first, second = stage.table(1).open_sets()[:2]
    assert stage.claim(1, first, seq=50) is None
    room = stage.room
    stage.bring(stage.act(1, Claim, first, seq=50))
    assert stage.room is room
    stage.claim(2, second)
    stage.wait(110)
    assert stage.table(1).found == (second, first)


def test_giving_up_while_the_deciding_set_waits_leaves_a_sound_room():
    stage = race(format="one", goal=1)
    stage.round_trips |= {1: 0, 2: 200}
    stage.wait(1000)
    stage.claim(1)
    stage.wait(50)
    stage.send(2, GiveUp)
    stage.wait(100)
    assert stage.places() == {1: 1, 2: 2}
    check_room(stage.room)


def test_on_one_table_a_miss_cools_down_only_its_maker():
    stage = race(format="one", deal=FULL)
    assert stage.claim(1, a_miss(stage.table(1).cards)) == "miss"
    assert stage.claim(2) == "set"
    assert stage.race.runs[2].times == (0,)


def test_on_one_table_a_hint_is_private_and_goes_out_when_a_rival_takes_its_set():
    stage = race(format="one", deal=PUZZLE, hints=True, spectators="tables")
    stage.hint(1)
    stage.hint(1)
    assert (len(stage.seen_by(1).board.lit), stage.seen_by(2).board.lit) == (2, ())
    assert stage.seen_by().boards[1].lit == ()
    stage.claim(2, stage.race.runs[1].clue.target)
    assert stage.seen_by(1).board.lit == ()
    stage.hint(1)
    assert len(stage.seen_by(1).board.lit) == 1


def test_on_one_table_giving_up_shows_a_set_only_once_nobody_is_looking_for_it():
    stage = race(format="one")
    stage.send(1, GiveUp)
    assert stage.seen_by(1).board.reveal == ()
    stage.send(2, GiveUp)
    assert stage.seen_by(1).board.reveal in stage.table(1).open_sets()
