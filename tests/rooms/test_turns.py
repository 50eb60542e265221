"""Claims, misses and hints."""

import pytest

from attrmatch_shared.protocol.requests import Begin, Claim, GiveUp, Hint, Ready, Start
from attrmatch_shared.rooms.decision import TooEarly
from tests.rooms.stage import FULL, NO_OPENING_SET, PUZZLE, a_miss, lobby, race, refused, solo


def held_until(stage, seat, kind, *fields):
    with pytest.raises(TooEarly) as early:
        stage.bring(stage.act(seat, kind, *fields))
    return early.value.until


def test_a_set_scores_and_moves_only_the_claimants_table():
    stage = race(deal=FULL)
    opening = stage.table(2)
    stage.wait(1234)
    assert stage.claim(1, opening.open_sets()[0][::-1]) == "set"
    assert stage.race.runs[1].times == (1234,)
    assert stage.table(1).taken == 1
    assert stage.table(2) == opening


def test_a_miss_is_counted_costs_nothing_and_holds_the_next_claim_for_the_cooldown():
    stage = race(deal=FULL)
    stage.claim(1)
    stage.wait(2000)
    table, missed_at = stage.table(1), stage.now
    assert stage.miss(1) == "miss"
    assert (stage.race.runs[1].misses, len(stage.race.runs[1].times)) == (1, 1)
    assert stage.table(1) == table
    stage.wait(799)
    assert held_until(stage, 1, Claim, table.open_sets()[0]) == missed_at + 800
    assert stage.claim(2) == "set"
    assert stage.now == missed_at + 799
    assert stage.claim(1) == "set"
    assert stage.race.runs[1].times[-1] == 2800


def test_fresh_cards_are_held_for_the_beat_while_the_others_stay_tappable():
    stage = race(deal=FULL)
    stage.claim(1)
    table = stage.table(1)
    fresh = [down.card for down in table.face_down]
    old = [card for card in table.cards if card not in fresh]
    assert held_until(stage, 1, Claim, (*old[:2], fresh[0])) == stage.now + 300
    assert stage.claim(1, a_miss(old)) == "miss"
    assert stage.now == stage.race.starts_at


def test_an_opening_table_without_a_set_is_scanned_after_the_start():
    stage = race(deal=NO_OPENING_SET)
    assert len(stage.table(1).cards) == 15
    assert stage.claim(1) == "set"
    assert stage.race.runs[1].times == (700,)


def test_repeated_cards_cards_off_the_table_and_a_set_already_taken_never_score():
    stage = race(deal=FULL)
    taken = stage.table(1).open_sets()[0]
    stage.claim(1, taken)
    card = stage.table(1).cards[0]
    for cards in (taken, (card, card, card), (0, 1, 2)):
        with refused("bad_cards"):
            stage.claim(1, cards)
    assert (len(stage.race.runs[1].times), stage.race.runs[1].misses) == (1, 0)


def test_a_puzzle_set_picked_again_is_neither_a_point_nor_a_miss():
    stage = race(deal=PUZZLE)
    cards = stage.table(1).open_sets()[0]
    stage.claim(1, cards)
    run = stage.race.runs[1]
    assert stage.claim(1, cards[::-1]) == "repeat"
    assert stage.race.runs[1] == run
    assert stage.seen_by(1).board.found == (cards,)


def test_a_command_sent_again_counts_once_and_gets_the_same_answer():
    stage = race(deal=FULL)
    cards = stage.table(1).open_sets()[0]
    assert stage.claim(1, cards, seq=100) == "set"
    stage.drop(1)
    stage.join("p1")
    room = stage.room
    assert stage.claim(1, cards, seq=100) == "set"
    assert stage.room is room
    for seq in range(101, 109):
        stage.send(1, Ready, seq=seq)
    with refused("stale_seq"):
        stage.claim(1, cards, seq=100)


def test_a_claim_meant_for_an_earlier_race_does_not_land_in_this_one():
    stage = race(1, deal=FULL)
    stage.send(1, GiveUp)
    stage.start()
    with refused("not_racing"):
        stage.claim(1, race=1)
    assert stage.claim(1, race=2) == "set"


def test_claims_wait_for_the_start():
    stage = lobby(deal=FULL)
    with refused("not_started"):
        stage.claim(1, (0, 1, 2))
    stage.send(1, Start)
    with refused("not_started"):
        stage.claim(1)
    stage.wait(2500)
    assert held_until(stage, 1, Claim, stage.table(1).open_sets()[0]) == stage.now + 500


def test_hints_are_off_in_a_race_unless_the_host_says_so():
    with refused("hints_off"):
        race().send(1, Hint)
    assert race(hints=True).hint(1) == "lit"


def test_hints_are_counted_unless_they_tell_nothing_new_and_go_with_the_set():
    stage = solo()
    assert [stage.send(1, Hint) for _ in range(3)] == ["lit", "lit", "nothing_new"]
    lit = stage.seen_by(1).board.lit
    assert (stage.race.runs[1].hints, len(lit)) == (2, 2)
    stage.claim(1, next(cards for cards in stage.table(1).open_sets() if set(lit) < set(cards)))
    assert stage.seen_by(1).board.lit == ()


def test_wrong_picks_count_as_a_hint_and_not_as_a_miss():
    stage = solo()
    table = stage.table(1)
    useless = next(c for c in table.cards if not any(c in cards for cards in table.open_sets()))
    assert stage.send(1, Hint, (useless,)) == "wrong_picks"
    assert (stage.race.runs[1].hints, stage.race.runs[1].misses) == (1, 0)
    with refused("bad_cards"):
        stage.send(1, Hint, (0,))


@pytest.mark.parametrize("first", [Begin, Hint])
def test_the_solo_stopwatch_runs_from_the_first_tap_or_hint(first):
    stage = solo()
    stage.wait(60_000)
    assert stage.seen_by(1).race.phase == "waiting"
    stage.send(1, first)
    stage.wait(1500)
    stage.send(1, Begin)
    stage.claim(1)
    assert stage.race.runs[1].times == (1500,)
